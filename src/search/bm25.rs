//! What a query's words are worth in each skill: BM25 with weighted fields.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;

use super::query::Idea;
use super::relation::Relation;
use super::scan::{KnownStems, Occurrence, Scan, Scanner, SearchField, Searchable};

/// How soon more occurrences of a word stop adding to the score. BM25 calls it k1.
const SATURATION: f64 = 1.6;
/// What the body's score counts for beside that of the other fields. It is a score of its own, so
/// that it still tells apart the skills whose descriptions all have the word.
const BODY_SHARE: f64 = 0.65;
/// A long body has some synonym of almost anything, so those count for less there.
const RELATED_IN_BODY: f64 = 0.25;
/// How much of a wording's rarity is its own. The rest is its idea's.
const OWN_RARITY: f64 = 0.75;
/// The score is multiplied by the share of the query that a skill matches, to this power.
const COMPLETENESS: f64 = 0.3;
/// The share that is added when the query has every word of a skill's name.
const WHOLE_NAME: f64 = 0.15;

fn field_weight(field: SearchField) -> f64 {
    match field {
        SearchField::Name => 4.0,
        SearchField::Description => 2.0,
        SearchField::UseWhen | SearchField::Body => 1.0,
        SearchField::Aliases => 0.6,
        SearchField::Keywords | SearchField::Categories => 0.15,
    }
}

/// How much the length of a field lowers the score of its words. BM25 calls it b.
fn length_penalty(field: SearchField) -> f64 {
    if field == SearchField::Body { 0.9 } else { 0.5 }
}

/// Why a skill was found.
#[derive(Debug, Serialize)]
pub struct Match {
    pub typed: String,
    pub found: String,
    pub field: SearchField,
    pub relation: Relation,
}

/// Of something that so many `skills` have, out of `all`.
pub fn rarity(skills: usize, all: usize) -> f64 {
    ((all as f64 + 1.0) / (skills as f64 + 0.5)).ln()
}

/// For each of so many `groups` of wordings, how many skills have one of its wordings.
fn skills_by_group(scans: &[Scan], groups: usize, group_of: impl Fn(usize) -> usize) -> Vec<usize> {
    let (mut skills, mut last_seen_in) = (vec![0; groups], vec![None; groups]);
    for (skill, scan) in scans.iter().enumerate() {
        for group in scan.occurrences.iter().map(|at| group_of(at.wording)) {
            skills[group] += usize::from(last_seen_in[group].replace(skill) != Some(skill));
        }
    }
    skills
}

/// Where each wording of each idea occurs.
pub struct Counts<'a> {
    ideas: &'a [Idea],
    /// For each wording, its idea and its relation to what was typed.
    wordings: Vec<(usize, Relation)>,
    scans: Vec<Scan>,
    /// How many skills have each wording.
    by_wording: Vec<usize>,
    /// How many skills have any wording of each idea.
    by_idea: Vec<usize>,
    mean_lengths: [f64; SearchField::ALL.len()],
}

impl<'a> Counts<'a> {
    pub fn of(ideas: &'a [Idea], documents: &[Searchable<'_>]) -> Self {
        let scanner = Scanner::new(ideas.iter().flat_map(|idea| &idea.wordings));
        let scan = |known: &mut KnownStems, skill| scanner.scan(skill, known);
        let scans: Vec<Scan> = documents.par_iter().map_init(KnownStems::default, scan).collect();
        let wordings: Vec<(usize, Relation)> = (ideas.iter().enumerate())
            .flat_map(|(at, idea)| idea.wordings.iter().map(move |wording| (at, wording.relation)))
            .collect();
        let by_wording = skills_by_group(&scans, wordings.len(), |wording| wording);
        let by_idea = skills_by_group(&scans, ideas.len(), |wording| wordings[wording].0);
        let mean_lengths = SearchField::ALL.map(|field| {
            let lengths = scans.iter().map(|scan| scan.lengths[field as usize]);
            lengths.clone().sum::<usize>() as f64 / lengths.filter(|n| *n > 0).count().max(1) as f64
        });
        Self { ideas, wordings, scans, by_wording, by_idea, mean_lengths }
    }

    /// Those that no skill has. A real word counts only as the whole query, which else finds nothing.
    pub fn unknown_ideas(&self) -> Vec<usize> {
        let is_unknown = |&at: &usize| {
            let idea = &self.ideas[at];
            self.by_idea[at] == 0
                && idea.may_be_misspelt()
                && (self.ideas.len() == 1 || !idea.is_known_word())
        };
        (0..self.ideas.len()).filter(is_unknown).collect()
    }

    /// A rare synonym of a common idea tells no more than the idea, so both rarities count.
    fn rarity(&self, wording: usize) -> f64 {
        let skills = [self.by_wording[wording], self.by_idea[self.wordings[wording].0]];
        let [of_wording, of_idea] = skills.map(|skills| rarity(skills, self.scans.len()));
        OWN_RARITY * of_wording + (1.0 - OWN_RARITY) * of_idea
    }

    fn weight(&self, scan: &Scan, field: SearchField) -> f64 {
        let length = scan.lengths[field as usize] as f64 / self.mean_lengths[field as usize];
        field_weight(field) / (1.0 - length_penalty(field) * (1.0 - length))
    }

    /// What the query's words give the skill. `None` when it has none of them.
    pub fn score(&self, document: usize) -> Option<f64> {
        let (scan, places) = (&self.scans[document], self.best_places(document));
        let mut matched = vec![0.0_f64; self.ideas.len()];
        let mut in_name = vec![0.0_f64; scan.lengths[SearchField::Name as usize]];
        for place in &scan.occurrences {
            let (idea, relation) = self.wordings[place.wording];
            matched[idea] = matched[idea].max(relation.weight());
            if place.field == SearchField::Name {
                let words = in_name[place.words.clone()].iter_mut();
                words.for_each(|word| *word = word.max(relation.weight()));
            }
        }
        let mean = |shares: &[f64]| shares.iter().sum::<f64>() / shares.len().max(1) as f64;
        let sum = places.iter().map(|(score, _)| *score).reduce(|a, b| a + b)?;
        Some(sum * mean(&matched).powf(COMPLETENESS) * (1.0 + WHOLE_NAME * mean(&in_name)))
    }

    /// For each idea that occurs, where its best wording stands, and the score of that. Best first.
    fn best_places(&self, document: usize) -> Vec<(f64, &Occurrence)> {
        let scan = &self.scans[document];
        // Fields are scanned in the order of their importance, so the first place is the one to show.
        let mut frequencies: BTreeMap<usize, ([f64; 2], &Occurrence)> = BTreeMap::new();
        for place in &scan.occurrences {
            let (parts, _) = frequencies.entry(place.wording).or_insert(([0.0; 2], place));
            parts[usize::from(place.field == SearchField::Body)] +=
                place.times as f64 * self.weight(scan, place.field);
        }
        let scored = |(wording, (parts, place)): (usize, ([f64; 2], _))| {
            let [header, body] = parts.map(|it| it * (SATURATION + 1.0) / (it + SATURATION));
            let relation = self.wordings[wording].1;
            let is_typed = matches!(relation, Relation::Same | Relation::Spelling);
            let body = body * BODY_SHARE * if is_typed { 1.0 } else { RELATED_IN_BODY };
            (relation.weight() * self.rarity(wording) * (header + body), place)
        };
        let mut places: Vec<(f64, &Occurrence)> = frequencies.into_iter().map(scored).collect();
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut ideas = BTreeSet::new();
        places.retain(|(_, place)| ideas.insert(self.wordings[place.wording].0));
        places
    }

    pub fn matches(&self, document: usize, skill: &Searchable<'_>) -> Vec<Match> {
        let describe = |(_, place): (f64, &Occurrence)| {
            let (idea, relation) = self.wordings[place.wording];
            let (typed, found) = (self.ideas[idea].typed.clone(), place.as_written(skill));
            Match { typed, found, field: place.field, relation }
        };
        self.best_places(document).into_iter().map(describe).collect()
    }
}

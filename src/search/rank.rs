//! Ordering skills by how well they answer a query: BM25 with weighted fields.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;

use super::query::{Idea, ideas};
use super::relation::Relation;
use super::scan::{Occurrence, Scan, Scanner, SearchField, Searchable};
use super::thesaurus;
use super::words::{fold, split, words};

/// How soon more occurrences of a word stop adding to the score. BM25 calls it k1.
const SATURATION: f64 = 1.6;
/// How much a long field is held against its words. BM25 calls it b.
const LENGTH_PENALTY: f64 = 0.5;
/// What an idea's second-best wording adds.
const SECOND_WORDING: f64 = 0.25;
/// What an everyday word or a number counts for.
const EVERYDAY: f64 = 0.35;
/// A hit with less than this share of the best score is noise.
const CUTOFF: f64 = 0.25;

fn field_weight(field: SearchField) -> f64 {
    match field {
        SearchField::Name => 4.0,
        SearchField::Description => 2.0,
        SearchField::UseWhen | SearchField::Aliases => 1.0,
        SearchField::Keywords | SearchField::Categories => 0.4,
        SearchField::Body => 0.45,
    }
}

/// Why a skill was found.
#[derive(Debug, Serialize)]
pub struct Match {
    pub typed: String,
    pub found: String,
    pub field: SearchField,
    pub relation: Relation,
}

pub struct Ranked {
    /// Its position among the documents.
    pub document: usize,
    pub score: f64,
    /// The weightiest first.
    pub matches: Vec<Match>,
}

/// The documents that match, best first. Equal ones keep their order.
pub fn rank(query: &str, documents: &[Searchable<'_>]) -> Vec<Ranked> {
    let mut ideas = ideas(query);
    let mut counts = Counts::of(&ideas, documents);
    let unknown = counts.unknown_ideas();
    if !unknown.is_empty() {
        correct(&mut ideas, &unknown, documents);
        counts = Counts::of(&ideas, documents);
    }
    let mut ranked: Vec<Ranked> = (0..documents.len()).filter_map(|at| counts.score(at)).collect();
    let best = ranked.iter().map(|hit| hit.score).fold(0.0, f64::max);
    let typed = fold(query.trim());
    for hit in &mut ranked {
        if split(&fold(documents[hit.document].text(SearchField::Name))).eq(split(&typed)) {
            hit.score += best;
        }
    }
    ranked.retain(|hit| hit.score >= best * CUTOFF);
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

/// Takes the `unknown` ideas for misspellings of words in the skills or the thesaurus.
fn correct(ideas: &mut [Idea], unknown: &[usize], documents: &[Searchable<'_>]) {
    let fields = [SearchField::Name, SearchField::Description, SearchField::Aliases];
    let texts: Vec<String> =
        documents.iter().flat_map(|skill| fields.map(|field| fold(skill.text(field)))).collect();
    for &at in unknown {
        let initial = ideas[at].typed.chars().next();
        let known = thesaurus::terms().map(|term| term.text).filter(|text| !text.contains(' '));
        let words = texts.iter().flat_map(|text| words(text)).chain(known);
        let words: BTreeSet<&str> = words.filter(|word| word.chars().next() == initial).collect();
        ideas[at].correct(words.into_iter());
    }
}

/// Where each wording of each idea occurs.
struct Counts<'a> {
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
    fn of(ideas: &'a [Idea], documents: &[Searchable<'_>]) -> Self {
        let scanner = Scanner::new(ideas.iter().flat_map(|idea| &idea.wordings));
        let scans: Vec<Scan> = documents.par_iter().map(|skill| scanner.scan(skill)).collect();
        let wordings: Vec<(usize, Relation)> = (ideas.iter().enumerate())
            .flat_map(|(at, idea)| idea.wordings.iter().map(move |wording| (at, wording.relation)))
            .collect();
        let (mut by_wording, mut by_idea) = (vec![0; wordings.len()], vec![0; ideas.len()]);
        for scan in &scans {
            let present: BTreeSet<usize> = scan.occurrences.iter().map(|at| at.wording).collect();
            let ideas: BTreeSet<usize> = present.iter().map(|&at| wordings[at].0).collect();
            present.into_iter().for_each(|at| by_wording[at] += 1);
            ideas.into_iter().for_each(|at| by_idea[at] += 1);
        }
        let mean_lengths = SearchField::ALL.map(|field| {
            let lengths = scans.iter().map(|scan| scan.lengths[field as usize]);
            lengths.clone().sum::<usize>() as f64 / lengths.filter(|n| *n > 0).count().max(1) as f64
        });
        Self { ideas, wordings, scans, by_wording, by_idea, mean_lengths }
    }

    fn unknown_ideas(&self) -> Vec<usize> {
        let is_unknown = |&at: &usize| self.by_idea[at] == 0 && self.ideas[at].may_be_misspelt();
        (0..self.ideas.len()).filter(is_unknown).collect()
    }

    /// A rare synonym of a common idea tells no more than the idea, so both rarities count.
    fn rarity(&self, wording: usize) -> f64 {
        let all = self.scans.len() as f64;
        let rarity =
            |skills: usize| (1.0 + (all - skills as f64 + 0.5) / (skills as f64 + 0.5)).ln();
        f64::midpoint(
            rarity(self.by_wording[wording]),
            rarity(self.by_idea[self.wordings[wording].0]),
        )
    }

    fn weight(&self, scan: &Scan, field: SearchField) -> f64 {
        let length = scan.lengths[field as usize] as f64 / self.mean_lengths[field as usize];
        field_weight(field) / (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length)
    }

    fn score(&self, document: usize) -> Option<Ranked> {
        let scan = &self.scans[document];
        // Fields are scanned in the order of their importance, so the first place is the one to show.
        let mut frequencies: BTreeMap<usize, (f64, &Occurrence)> = BTreeMap::new();
        for place in &scan.occurrences {
            frequencies.entry(place.wording).or_insert((0.0, place)).0 +=
                self.weight(scan, place.field);
        }
        let mut by_idea: BTreeMap<usize, Vec<(f64, &Occurrence)>> = BTreeMap::new();
        for (wording, (frequency, place)) in frequencies {
            let (idea, relation) = self.wordings[wording];
            let strength = frequency * (SATURATION + 1.0) / (frequency + SATURATION);
            let score = relation.weight() * self.rarity(wording) * strength;
            by_idea.entry(idea).or_default().push((score, place));
        }
        let mut matches: Vec<(f64, Match)> =
            by_idea.into_values().map(|wordings| self.best_match(wordings)).collect();
        matches.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (scores, matches): (Vec<f64>, Vec<Match>) = matches.into_iter().unzip();
        (!matches.is_empty()).then(|| Ranked { document, score: scores.iter().sum(), matches })
    }

    fn best_match(&self, mut wordings: Vec<(f64, &Occurrence)>) -> (f64, Match) {
        wordings.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (best, place) = wordings[0];
        let (idea, relation) = self.wordings[place.wording];
        let (typed, found) = (self.ideas[idea].typed.clone(), place.written.clone());
        let second = wordings.get(1).map_or(0.0, |(score, _)| score * SECOND_WORDING);
        let weight = if self.ideas[idea].is_everyday() { EVERYDAY } else { 1.0 };
        ((best + second) * weight, Match { typed, found, field: place.field, relation })
    }
}

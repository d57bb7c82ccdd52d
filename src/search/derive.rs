//! A skill's [`Enrichment`] from its own text, with no model.

use std::collections::HashSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;

use super::enrichment::{CATEGORIES, Enrichment};
use super::query::Relation;
use super::thesaurus::{self, Sense};
use super::words::{fold, is_hiragana, is_stop_word, is_unspaced, split, stem, stems};

/// How much of a long body is read.
const BODY_BYTES: usize = 32 * 1024;
/// The aliases that one term may give, so that several of a skill's subjects get some.
const ALIASES_OF_A_TERM: usize = 3;

#[derive(Clone, Copy)]
pub struct SkillText<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub when_to_use: &'a str,
    pub body: &'a str,
}

/// A term of the thesaurus that a skill uses.
struct Subject {
    written: String,
    senses: &'static [Sense],
    weight: usize,
}

/// What a word counts for in the description. Less than this is a passing mention.
const CENTRAL: usize = 4;

impl SkillText<'_> {
    /// Each part, with what a word in it counts for.
    fn parts(&self) -> [(&str, usize); 4] {
        let body = &self.body[..self.body.floor_char_boundary(BODY_BYTES)];
        [
            (self.name, 3 * CENTRAL),
            (self.description, CENTRAL),
            (self.when_to_use, CENTRAL),
            (body, 1),
        ]
    }

    pub(super) fn derive(&self) -> Enrichment {
        let subjects = self.subjects();
        let categories = categories(&subjects);
        Enrichment {
            aliases: self.aliases(&subjects, &categories),
            keywords: frequent_words(&self.parts()),
            use_when: self.uses(),
            categories,
        }
    }

    /// The weightiest first.
    fn subjects(&self) -> Vec<Subject> {
        let mut subjects: IndexMap<Vec<String>, Subject> = IndexMap::new();
        for (text, weight) in self.parts() {
            let (folded, stems) = (fold(text), stems(text));
            let words: Vec<&str> = split(&folded).collect();
            for at in 0..stems.len() {
                let Some((length, senses)) = thesaurus::term_at(&stems[at..]) else { continue };
                let written =
                    words[at..at + length].join(if words[at].is_ascii() { " " } else { "" });
                let subject = subjects.entry(stems[at..at + length].to_vec());
                subject.or_insert(Subject { written, senses, weight: 0 }).weight += weight;
            }
        }
        subjects.sort_by(|_, a, _, b| b.weight.cmp(&a.weight));
        subjects.into_values().collect()
    }

    fn aliases(&self, subjects: &[Subject], categories: &[String]) -> Vec<String> {
        // To a PDF skill, `merge` is not `rebase`, and synonyms of `create` would only be padding.
        let fits = |sense: &&Sense| categories.iter().any(|own| sense.category() == Some(own));
        let related = |subject: &Subject| {
            let own = stems(&subject.written);
            let senses = subject.senses.iter().filter(fits);
            let terms = senses
                .flat_map(|sense| sense.related().take(if sense.is_narrower { 1 } else { 4 }));
            let terms = terms.filter(move |(term, relation)| {
                *relation != Relation::Narrower && term.stems != own
            });
            terms
                .map(|(term, _)| term.text.to_owned())
                .filter(|text| text.is_ascii())
                .take(ALIASES_OF_A_TERM)
        };
        let central = subjects.iter().filter(|subject| subject.weight >= CENTRAL);
        let (named, described): (Vec<_>, Vec<_>) =
            central.partition(|subject| subject.weight >= 3 * CENTRAL);
        let tools = subjects.iter().filter(|subject| {
            subject.senses.iter().all(|sense| sense.is_narrower)
                && subject.senses.iter().any(|sense| fits(&sense))
        });
        let tools = tools.map(|subject| subject.written.clone()).take(ALIASES_OF_A_TERM);
        let named = named.into_iter().flat_map(related).chain(self.word_forms()).chain(tools);
        named.chain(described.into_iter().flat_map(related)).collect()
    }

    /// The other forms in which the text has the words of the name.
    fn word_forms(&self) -> Vec<String> {
        let (name, name_stems) = (fold(self.name), stems(self.name));
        let text = fold(&self.parts().map(|(text, _)| text).join(" "));
        let is_form = |word: &&str| {
            !split(&name).any(|own| own == *word) && name_stems.iter().any(|own| *own == stem(word))
        };
        split(&text).filter(is_form).take(2).map(String::from).collect()
    }

    /// The occasions that the skill names, and then what it says it does.
    fn uses(&self) -> Vec<String> {
        static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.!?](\s+|$)|[;。；\n]"));
        static OCCASION: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?i)\b(use[ds]?|invoked?|trigger(s|ed)?)( (this|it))?( skill)?( proactively)?:? (when(ever)?|for|if|on|to)\b:?",
            )
        });
        static OR: LazyLock<Regex> =
            LazyLock::new(|| pattern(r",? (or|and) (when|for|if) |, or |, when "));
        static CLAUSE: LazyLock<Regex> = LazyLock::new(|| pattern(": |, and "));
        let (mut occasions, mut purposes) = (Vec::new(), Vec::new());
        for sentence in
            [self.when_to_use, self.description].iter().flat_map(|text| SENTENCE_END.split(text))
        {
            match OCCASION.find(sentence) {
                Some(lead) if !sentence[..lead.start()].to_lowercase().ends_with("not ") => {
                    occasions.extend(OR.split(&sentence[lead.end()..]));
                    purposes.extend(Some(&sentence[..lead.start()]).filter(|rest| rest.len() > 20));
                }
                Some(_) => {}
                None => purposes.extend(CLAUSE.split(sentence)),
            }
        }
        let phrases = occasions.into_iter().chain(self.listed_uses()).chain(purposes);
        phrases.map(|phrase| phrase.trim_matches([' ', ',', ':', '.', '-']).to_owned()).collect()
    }

    /// The items under a heading such as "When to use".
    fn listed_uses(&self) -> impl Iterator<Item = &str> {
        let is_heading = |line: &&str| line.starts_with('#');
        let opens =
            move |line: &&str| is_heading(line) && line.to_lowercase().contains("when to use");
        let section = self.body.lines().skip_while(move |line| !opens(line)).skip(1);
        section
            .take_while(move |line| !is_heading(line))
            .filter_map(|line| line.strip_prefix(['-', '*']))
    }

    /// Whether the text has all the words of `alias`, or a term that it is related to.
    pub(super) fn supports(&self) -> impl Fn(&str) -> bool + use<> {
        let mut known: HashSet<String> =
            self.parts().iter().flat_map(|(text, _)| stems(text)).collect();
        let senses = self.subjects().into_iter().flat_map(|subject| subject.senses);
        let related =
            senses.flat_map(|sense| sense.related()).filter(|(_, how)| *how != Relation::Narrower);
        known.extend(related.flat_map(|(term, _)| term.stems.clone()));
        move |alias| stems(alias).iter().all(|stem| known.contains(stem))
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The words of weighted texts that say something, the weightiest first, each in one form.
pub(super) fn frequent_words(parts: &[(&str, usize)]) -> Vec<String> {
    let mut weights: IndexMap<String, (String, usize)> = IndexMap::new();
    for (text, weight) in parts {
        let folded = fold(&text[..text.floor_char_boundary(BODY_BYTES)]);
        let is_break =
            |c: char| !is_unspaced(c) || is_hiragana(c) || is_stop_word(c.encode_utf8(&mut [0; 4]));
        let spaced = split(&folded)
            .filter(|word| !is_stop_word(word) && !word.starts_with(char::is_numeric));
        for word in
            spaced.chain(folded.split(is_break)).filter(|word| word.chars().nth(1).is_some())
        {
            weights.entry(stem(word).into_owned()).or_insert_with(|| (word.to_owned(), 0)).1 +=
                weight;
        }
    }
    weights.sort_by(|_, a, _, b| b.1.cmp(&a.1));
    weights.into_values().map(|(word, _)| word).collect()
}

/// Those that get at least half the votes of the first.
fn categories(subjects: &[Subject]) -> Vec<String> {
    let mut votes: IndexMap<&str, usize> = IndexMap::new();
    for subject in subjects {
        let categories: indexmap::IndexSet<&str> =
            subject.senses.iter().filter_map(|sense| sense.category()).collect();
        for category in &categories {
            *votes.entry(category).or_default() += subject.weight.div_ceil(categories.len());
        }
    }
    votes.sort_by(|_, a, _, b| b.cmp(a));
    let Some((_, &most)) = votes.first() else { return vec![CATEGORIES[0].to_owned()] };
    votes
        .into_iter()
        .filter(|(_, votes)| votes * 2 >= most)
        .map(|(name, _)| name.to_owned())
        .collect()
}

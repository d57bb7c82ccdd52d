//! The YAML block at the top of a Markdown file: read leniently, changed only by splicing.
//!
//! Values come from the YAML parser. Positions come from the lines, because authors easily write
//! `description: Use when: x`, which no parser accepts and which must still be found and fixed.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::{Map, Value};

pub use super::yaml::{YamlError, inline, is_plain, scalar};
use super::{BOM, Edit, Lines, line_end, lines_with_offsets, splice, yaml};

/// Where the block is.
#[derive(Clone, Debug)]
pub struct Block {
    /// The first `---`, with any spaces after it.
    pub opener: Range<usize>,
    pub yaml: Range<usize>,
    pub closer: Range<usize>,
    /// Where the Markdown begins.
    pub body: usize,
}

impl Block {
    /// Allows a byte-order mark and blank lines before the block, and spaces after each `---`.
    pub fn find(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_start_matches(BOM).len();
        let mut lines = lines_with_offsets(&text[start..])
            .map(|(offset, line)| (start + offset, line))
            .skip_while(|(_, line)| line.trim().is_empty());
        let is_fence = |(_, line): &(usize, &str)| line.trim_end() == "---";
        let opener = lines.next().filter(is_fence)?;
        let closer = lines.find(is_fence)?;
        let span = |(offset, line): (usize, &str)| {
            offset..offset + line.trim_end_matches(['\r', '\n']).len()
        };
        Some(Self {
            opener: span(opener),
            yaml: opener.0 + opener.1.len()..closer.0,
            closer: span(closer),
            body: closer.0 + closer.1.len(),
        })
    }
}

/// A top-level key, as written.
#[derive(Clone, Debug)]
pub struct Field {
    pub key: Range<usize>,
    /// From the value's first character to its last, over all its lines.
    pub value: Range<usize>,
    /// Strict YAML refuses the value until it is quoted.
    pub needs_quotes: bool,
}

impl Field {
    /// Its whole lines in `text`, with the last line end.
    pub fn lines(&self, text: &str) -> Range<usize> {
        let start = text[..self.key.start].rfind('\n').map_or(0, |at| at + 1);
        start..self.value.end + text[self.value.end..].find('\n').map_or(0, |at| at + 1)
    }
}

#[derive(Clone, Debug)]
pub struct Frontmatter {
    pub block: Block,
    pub fields: Vec<Field>,
    /// Every value that could be read.
    pub data: Map<String, Value>,
    /// What quoting does not fix, or only hides. Its line counts from the top of the file.
    pub error: Option<YamlError>,
}

impl Frontmatter {
    pub fn parse(text: &str) -> Option<Self> {
        let block = Block::find(text)?;
        let mut fields = find_fields(text, block.yaml.clone());
        fields.shrink_to_fit();
        let mut frontmatter = Self { block, fields, data: Map::new(), error: None };
        let yaml = &text[frontmatter.block.yaml.clone()];
        let (parsed, cause) = match parse_map(yaml) {
            Err(error) if !error.over_limit => {
                (frontmatter.read_leniently(text), missing_space(yaml))
            }
            parsed => (parsed, None),
        };
        let error = match parsed {
            Ok(data) => {
                frontmatter.data = data;
                cause
            }
            Err(error) if error.over_limit => Some(error),
            Err(error) => cause.or(Some(error)),
        };
        frontmatter.error = error.map(|error| {
            let first_line = Lines::new(text).number(frontmatter.block.yaml.start);
            YamlError { line: first_line + error.line - 1, ..error }
        });
        Some(frontmatter)
    }

    /// Reads each field alone, then the whole block again with the refused values quoted.
    fn read_leniently(&mut self, text: &str) -> Result<Map<String, Value>, YamlError> {
        let anchors: HashSet<&str> =
            yaml::names_after('&', &text[self.block.yaml.clone()]).collect();
        for field in &mut self.fields {
            let line_start = text[..field.key.start].rfind('\n').map_or(0, |at| at + 1);
            let value = &text[field.value.clone()];
            match parse_map(&text[line_start..field.value.end]) {
                Ok(entry) => self.data.extend(entry),
                Err(error) if error.over_limit => return Err(error),
                Err(_) => {
                    let on_key_line = !text[field.key.end..field.value.start].contains('\n');
                    let has_alias =
                        yaml::names_after('*', value).any(|alias| anchors.contains(alias));
                    field.needs_quotes =
                        on_key_line && !has_alias && !value.starts_with(['|', '>']);
                }
            }
        }
        let quoted = splice(&text[..self.block.yaml.end], &self.quoting(text));
        parse_map(&quoted[self.block.yaml.start..])
    }

    pub fn field(&self, text: &str, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &text[field.key.clone()] == key)
    }

    /// The value of `key` when it is text, a number or a boolean, and not blank.
    pub fn text(&self, key: &str) -> Option<String> {
        let text = match self.data.get(key)? {
            Value::String(text) => text.clone(),
            value @ (Value::Number(_) | Value::Bool(_)) => value.to_string(),
            _ => return None,
        };
        (!text.trim().is_empty()).then_some(text)
    }

    /// Like [`Self::text`], but trimmed, and `007` stays as it is written and does not become 7.
    pub fn word(&self, text: &str, key: &str) -> Option<String> {
        let number = self.data.get(key).filter(|value| value.is_number());
        let written = number
            .and_then(|_| text[self.field(text, key)?.value.clone()].split_whitespace().next());
        let written = written.filter(|written| !written.starts_with(['&', '*', '!', '#']));
        written.map(str::to_owned).or_else(|| Some(self.text(key)?.trim().to_owned()))
    }

    /// Edits that put double quotes around each value that needs them.
    pub fn quoting(&self, text: &str) -> Vec<Edit> {
        let fields = self.fields.iter().filter(|field| field.needs_quotes);
        fields.flat_map(|field| quote(text, field.value.clone())).collect()
    }

    /// Edits that remove what hides the block from some agents: anything before it, and spaces
    /// after its `---` lines.
    pub fn trimming(&self) -> Vec<Edit> {
        let Block { opener, closer, .. } = &self.block;
        let spans = [0..opener.start, opener.start + 3..opener.end, closer.start + 3..closer.end];
        spans.into_iter().filter(|span| !span.is_empty()).map(Edit::delete).collect()
    }

    /// The edit that makes `name` the value of the `name` key, keeping quotes and comments.
    pub fn naming(&self, text: &str, name: &str) -> Option<Edit> {
        if self.data.get("name").and_then(Value::as_str) == Some(name) {
            return None;
        }
        let (start, yaml) = (self.block.yaml.start, &text[self.block.yaml.clone()]);
        if let Some(field) = self.field(text, "name") {
            return Some(replace_scalar(text, field, name));
        }
        if yaml.trim_start().starts_with('{') {
            let after_brace = start + yaml.find('{')? + 1;
            let quoted = Value::from(name);
            return Some(match yaml::name_span(yaml) {
                Some(span) => {
                    Edit::replace(start + span.start..start + span.end, quoted.to_string())
                }
                None => Edit::insert(after_brace, format!("\"name\": {quoted}, ")),
            });
        }
        let indent = " ".repeat(base_indent(yaml));
        Some(Edit::insert(start, format!("{indent}name: {}{}", scalar(name), line_end(text))))
    }
}

/// Edits that make the bare text at `value` a double-quoted scalar.
pub(super) fn quote(text: &str, value: Range<usize>) -> Vec<Edit> {
    let mut edits = vec![Edit::insert(value.start, "\"")];
    let special = text[value.clone()].match_indices(['"', '\\']);
    edits.extend(special.map(|(at, _)| Edit::insert(value.start + at, "\\")));
    edits.push(Edit::insert(value.end, "\""));
    edits
}

fn parse_map(yaml: &str) -> Result<Map<String, Value>, YamlError> {
    match yaml::parse(yaml)? {
        Value::Object(map) => Ok(map),
        Value::Null => Ok(Map::new()),
        _ => Err(YamlError {
            line: 1,
            message: "expected `key: value` lines".into(),
            over_limit: false,
        }),
    }
}

/// The error for the first key with no ordinary space after its colon. The parser would blame
/// another line, since it takes this one for a part of the value before it.
fn missing_space(yaml: &str) -> Option<YamlError> {
    let base = base_indent(yaml);
    let mut lines = yaml.lines().zip(1..).filter(|(line, _)| indent(line) == base);
    lines.find_map(|(line, number)| {
        let (key, value) = line[base..].split_once(':')?;
        let next = value.chars().next().filter(|next| !matches!(next, ' ' | '\t'))?;
        let is_word = key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'_'));
        let message = if is_word && next.is_whitespace() {
            let code = u32::from(next);
            format!("`{key}:` is followed by U+{code:04X}, which only looks like a space")
        } else if matches!(key, "name" | "description") {
            // Other words can begin a line of prose, as in `https://` or `plugin:skill`.
            format!("`{key}:` needs a space after it")
        } else {
            return None;
        };
        Some(YamlError { line: number, message, over_limit: false })
    })
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn is_blank_or_comment(line: &str) -> bool {
    matches!(line.trim_start().chars().next(), None | Some('#'))
}

fn base_indent(yaml: &str) -> usize {
    yaml.lines().find(|line| !is_blank_or_comment(line)).map_or(0, indent)
}

fn find_fields(text: &str, yaml: Range<usize>) -> Vec<Field> {
    let base = base_indent(&text[yaml.clone()]);
    let mut fields: Vec<Field> = Vec::new();
    for (offset, line) in lines_with_offsets(&text[yaml.clone()]) {
        let (start, line) = (yaml.start + offset, line.trim_end());
        let end = start + line.len();
        if is_blank_or_comment(line) && indent(line) <= base {
            continue;
        }
        if let Some((key, value)) = split_key(line).filter(|_| indent(line) == base) {
            let key = start + key.start..start + key.end;
            fields.push(Field { key, value: start + value..end, needs_quotes: false });
        } else if let Some(field) = fields.last_mut() {
            if field.value.is_empty() {
                field.value.start = start + indent(line);
            }
            field.value.end = end;
        }
    }
    fields
}

/// The span of the key of a `key: value` line, without quotes, and where its value starts.
fn split_key(line: &str) -> Option<(Range<usize>, usize)> {
    let ends_key = |at: &usize| matches!(line.as_bytes().get(at + 1), None | Some(b' ' | b'\t'));
    let colon = line.match_indices(':').map(|(at, _)| at).find(ends_key)?;
    let written = line[..colon].trim();
    let key = written.trim_matches(['"', '\'']);
    let start = line.find(key)?;
    let is_key = !key.is_empty() && !written.starts_with(['-', '{', '[']);
    is_key.then(|| (start..start + key.len(), colon + 1 + indent(&line[colon + 1..])))
}

fn replace_scalar(text: &str, field: &Field, new: &str) -> Edit {
    let Range { mut start, end } = field.value;
    // An anchor stays, since an alias may need it.
    if let Some((anchor, _)) =
        text[start..end].split_once(' ').filter(|(word, _)| word.starts_with('&'))
    {
        start += anchor.len() + 1;
    }
    let old = &text[start..end];
    if old.is_empty() {
        return Edit::insert(start, format!(" {}", scalar(new)));
    }
    if field.needs_quotes || old.contains('\n') {
        return Edit::replace(start..end, scalar(new));
    }
    if old.starts_with('#') {
        return Edit::insert(start, format!("{} ", scalar(new)));
    }
    let quote = old.chars().next().filter(|first| matches!(first, '"' | '\''));
    let closing = quote.and_then(|quote| old[1..].find(quote)).map_or(0, |at| at + 1);
    let comment = [" #", "\t#"].iter().filter_map(|mark| old[closing..].find(mark)).min();
    let span = start..start + old[..comment.map_or(old.len(), |at| closing + at)].trim_end().len();
    match quote {
        Some(quote) if is_plain(new) => Edit::replace(span, format!("{quote}{new}{quote}")),
        _ => Edit::replace(span, scalar(new)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(yaml: &str, name: &str) -> String {
        let text = format!("---\n{yaml}---\n");
        let edit = Frontmatter::parse(&text).unwrap().naming(&text, name);
        let result = splice(&text, edit.as_slice());
        assert_eq!(Frontmatter::parse(&result).unwrap().data["name"], name, "{result}");
        result[4..result.len() - 4].to_owned()
    }

    #[test]
    fn every_spelling_of_a_name_is_spliced_in_place() {
        for (before, after) in [
            ("name: a\n", "name: p-a\n"),
            ("name: \"a\"\n", "name: \"p-a\"\n"),
            ("name: 'a # b' # c\n", "name: 'p-a' # c\n"),
            ("name:   a  # note\n", "name:   p-a  # note\n"),
            ("\"name\": a\n", "\"name\": p-a\n"),
            ("name:\n", "name: p-a\n"),
            ("name: # none\n", "name: p-a # none\n"),
            ("name:\n  a\nx: 1\n", "name:\n  p-a\nx: 1\n"),
            ("name: >-\n  a\n\nx: 1\n", "name: p-a\n\nx: 1\n"),
            ("x: &n a\nname: *n\n", "x: &n a\nname: p-a\n"),
            ("name: &n a\nx: *n\n", "name: &n p-a\nx: *n\n"),
            ("x: é\nmetadata:\n  name: a\n", "name: p-a\nx: é\nmetadata:\n  name: a\n"),
            ("  name: a\n  x: 1\n", "  name: p-a\n  x: 1\n"),
            ("{\"x\": \"é\", \"name\": \"a\"}\n", "{\"x\": \"é\", \"name\": \"p-a\"}\n"),
            ("", "name: p-a\n"),
        ] {
            assert_eq!(named(before, "p-a"), after);
        }
    }

    #[test]
    fn names_that_yaml_would_misread_are_quoted() {
        assert_eq!(named("name: a\n", "007"), "name: \"007\"\n");
        assert_eq!(named("name: a\n", "null"), "name: \"null\"\n");
        assert_eq!(named("name: 'a'\n", "it's"), "name: \"it's\"\n");
    }

    #[test]
    fn values_that_strict_yaml_refuses_are_read_as_text() {
        let text =
            "---\nname: a\ndescription: Use \"when\": x\n  and y\nargument-hint: [a] [b]\n---\n";
        let frontmatter = Frontmatter::parse(text).unwrap();
        assert_eq!(frontmatter.text("description").unwrap(), "Use \"when\": x and y");
        assert_eq!(frontmatter.text("argument-hint").unwrap(), "[a] [b]");
        assert!(frontmatter.error.is_none());
    }

    #[test]
    fn a_colon_without_an_ordinary_space_is_named_as_the_cause() {
        for (yaml, line, cause) in [
            ("name: a\ndescription:\u{a0}x\n", 3, "`description:` is followed by U+00A0"),
            ("name:\u{3000}a\r\ndescription:\u{3000}x\r\n", 2, "`name:` is followed by U+3000"),
            ("name: a\nlicense:\u{202f}MIT\nx: 1\n", 3, "`license:` is followed by U+202F"),
            ("description:x\nname: a\n", 2, "`description:` needs a space"),
        ] {
            let error = Frontmatter::parse(&format!("---\n{yaml}---\n")).unwrap().error.unwrap();
            assert_eq!(error.line, line, "{yaml}");
            assert!(error.message.starts_with(cause), "{}", error.message);
        }
        for yaml in ["description: See: x\nplugin:skill\n", "description: a: b\n  name:\u{a0}x\n"] {
            assert!(Frontmatter::parse(&format!("---\n{yaml}---\n")).unwrap().error.is_none());
        }
    }

    #[test]
    fn a_glob_is_quoted_and_an_alias_is_not() {
        let frontmatter = Frontmatter::parse("---\na: &n x\nb: [*n]\npaths: *.md\n---\n").unwrap();
        assert_eq!(
            Value::from(frontmatter.data),
            serde_json::json!({"a": "x", "b": ["x"], "paths": "*.md"})
        );
    }

    #[test]
    fn an_error_names_its_line_in_the_file_and_keeps_the_other_values() {
        let frontmatter = Frontmatter::parse("\n---\nname: a\nx: 1\nx: 2\n---\n").unwrap();
        assert_eq!(frontmatter.text("name").unwrap(), "a");
        assert_eq!(frontmatter.error.unwrap().line, 5);
    }
}

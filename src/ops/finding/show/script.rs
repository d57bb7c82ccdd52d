//! Giving a shell command its arguments as data.
//!
//! No value is ever written into the command. Each placeholder becomes a reference to a variable,
//! quoted to suit its place. Were that place misjudged, a value could be split but not run.

use super::placeholders::{Filling, Values};
use crate::text::patterns;

pub struct Script {
    pub text: String,
    pub variables: Vec<(String, String)>,
    /// What `"$@"` is.
    pub parameters: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Bare,
    Single,
    Double,
    /// Inside `$( … )` or `( … )`, where quoting starts afresh.
    Parentheses,
    Comment,
}

impl Script {
    pub fn new(template: &str, values: &Values<'_>) -> Self {
        let mut script =
            Self { text: String::new(), variables: Vec::new(), parameters: Vec::new() };
        let mut done = 0;
        for (span, filling) in values.find(template) {
            script.text += &template[done..span.start];
            done = span.end;
            let variable = format!("SKILLCTL_VALUE_{}", script.variables.len());
            script.text += &match (filling, quoting_at_end(&template[..span.start])) {
                (Filling::Escape, _) => continue,
                (_, Quoting::Double | Quoting::Comment) => format!("${{{variable}}}"),
                (_, Quoting::Single) => format!("'\"${variable}\"'"),
                (Filling::AllArguments(_), _) => {
                    script.parameters.clone_from(&values.arguments.words);
                    "\"$@\"".to_owned()
                }
                _ => format!("\"${variable}\""),
            };
            script.variables.push((variable, filling.text().to_owned()));
        }
        script.text += &template[done..];
        script
    }

    /// A value that bash would run where it expects a number, such as `a[$(command)]`.
    pub fn runnable_value(&self) -> Option<&str> {
        let is_runnable = |value: &&str| {
            value.split_once('[').is_some_and(|(_, rest)| rest.contains("$(") || rest.contains('`'))
        };
        self.variables.iter().map(|(_, value)| value.as_str()).find(is_runnable)
    }
}

fn quoting_at_end(script: &str) -> Quoting {
    patterns! {
        HEREDOC = r#"^<<-? *['"\\]?([A-Za-z_]\w*).*\n"#;
    }
    let mut open = Vec::new();
    let (mut at, mut previous) = (0, '\n');
    while let Some(c) = script[at..].chars().next() {
        let (rest, quoting) = (&script[at..], open.last().copied().unwrap_or(Quoting::Bare));
        at += c.len_utf8();
        match (quoting, c) {
            (Quoting::Single, '\'')
            | (Quoting::Double, '"')
            | (Quoting::Parentheses, ')')
            | (Quoting::Comment, '\n') => drop(open.pop()),
            (Quoting::Single | Quoting::Comment, _) => {}
            (_, '\\') => at += script[at..].chars().next().map_or(0, char::len_utf8),
            (Quoting::Double, '(') if previous == '$' => open.push(Quoting::Parentheses),
            (Quoting::Double, _) => {}
            (_, '(') => open.push(Quoting::Parentheses),
            (_, '\'') => open.push(Quoting::Single),
            (_, '"') => open.push(Quoting::Double),
            (_, '#') if previous.is_whitespace() => open.push(Quoting::Comment),
            (_, '<')
                if previous != '<'
                    && let Some(opener) = HEREDOC.captures(rest) =>
            {
                // A here-document expands variables as double quotes do.
                let mut lines = rest.split_inclusive('\n');
                let Some(length) = lines.clone().skip(1).position(|line| line.trim() == &opener[1])
                else {
                    return Quoting::Double;
                };
                at += lines.by_ref().take(length + 2).map(str::len).sum::<usize>() - 1;
            }
            _ => {}
        }
        previous = script[..at].chars().next_back().unwrap_or(c);
    }
    open.pop().unwrap_or(Quoting::Bare)
}

//! A model on loopback that speaks both APIs. It answers well unless a test queues something else.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Reply, Request, Server};

type Answer = Box<dyn FnOnce(&Request) -> Reply + Send>;

#[derive(Default)]
struct State {
    queued: HashMap<&'static str, VecDeque<Answer>>,
    calls: Vec<Call>,
}

pub struct Script {
    server: Server,
    state: Arc<Mutex<State>>,
}

pub struct Call {
    pub step: &'static str,
    pub prompt: String,
    pub body: Value,
    pub request: Request,
}

impl Script {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::clone(&state);
        let server = Server::start(move |request| {
            let call = Call::new(request);
            let mut state = shared.lock().unwrap();
            let (step, queued) =
                (call.step, state.queued.entry(call.step).or_default().pop_front());
            state.calls.push(call);
            drop(state);
            queued.map_or_else(|| says(request, &usual(step).to_string()), |answer| answer(request))
        });
        Self { server, state }
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// Runs `answer` for the next call of `step`.
    pub fn on(
        &self,
        step: &'static str,
        answer: impl FnOnce(&Request) -> Reply + Send + 'static,
    ) -> &Self {
        self.state.lock().unwrap().queued.entry(step).or_default().push_back(Box::new(answer));
        self
    }

    pub fn reply(&self, step: &'static str, reply: Reply) -> &Self {
        self.on(step, |_| reply)
    }

    pub fn answer(&self, step: &'static str, text: impl ToString) -> &Self {
        let text = text.to_string();
        self.on(step, move |request| says(request, &text))
    }

    pub fn draft(&self, step: &'static str, body: &str) -> &Self {
        self.answer(step, json!({ "description": "Use when testing the shop.", "body": body }))
    }

    pub fn score(&self, score: u8) -> &Self {
        let issue = json!({ "kind": "generic_language", "detail": format!("critique {score}") });
        self.answer("review", json!({ "score": score, "issues": [issue] }))
    }

    /// The calls since the last time.
    pub fn take(&self) -> Vec<Call> {
        std::mem::take(&mut self.state.lock().unwrap().calls)
    }

    pub fn take_steps(&self) -> String {
        steps(&self.take())
    }
}

pub fn steps(calls: &[Call]) -> String {
    calls.iter().map(|call| call.step).collect::<Vec<_>>().join(" ")
}

impl Call {
    fn new(request: &Request) -> Self {
        let body: Value = serde_json::from_slice(&request.body).unwrap();
        let last = body["messages"].as_array().unwrap().last().unwrap();
        let prompt = last["content"].as_str().unwrap().to_owned();
        let signs = [
            ("<critique>", "repair"),
            ("<draft>", "review"),
            (r#"["description","body"]"#, "generate"),
            (r#"["summary"]"#, "summary"),
            (r#"["constitution"]"#, "constitution"),
            (r#"["skills"]"#, "proposals"),
            (r#"["aliases""#, "enrich"),
        ];
        let step = signs.into_iter().find(|(sign, _)| prompt.contains(sign)).unwrap().1;
        Self { step, prompt, body, request: request.clone() }
    }
}

pub fn usual(step: &str) -> Value {
    match step {
        "summary" => json!({ "summary": "A tea shop with a cart." }),
        "constitution" => json!({ "constitution": "# Rules\nPrices are in cents." }),
        "proposals" => json!({ "skills": [
            { "name": "testing", "category": "testing", "purpose": "Test the cart.", "files": ["src/cart.ts"] },
            { "name": "The Product", "category": "product", "purpose": "Who buys.", "files": ["nowhere.md"] },
        ]}),
        "review" => json!({ "score": 85, "issues": [] }),
        "enrich" => json!({
            "aliases": ["brew", "泡茶"], "keywords": ["oolong"], "use_when": ["I am thirsty"],
            "categories": ["cooking", "productivity"],
        }),
        _ => {
            json!({ "description": "Use when working on the shop.", "body": "# Shop\nRun `npm run test`." })
        }
    }
}

/// A complete answer, in the shape of the API that was called.
pub fn says(request: &Request, text: &str) -> Reply {
    ends(request, text, ["stop", "end_turn"])
}

/// `reasons` are OpenAI's and Anthropic's.
pub fn ends(request: &Request, text: &str, reasons: [&str; 2]) -> Reply {
    let body = match request.path.as_str() {
        "/v1/chat/completions" => {
            json!({ "choices": [{ "message": { "content": text }, "finish_reason": reasons[0] }] })
        }
        "/v1/messages" => {
            let thinking = json!({ "type": "thinking", "thinking": "{\"not\": \"this\"}" });
            json!({ "content": [thinking, { "type": "text", "text": text }], "stop_reason": reasons[1] })
        }
        _ => return Reply::new(404, "no such path"),
    };
    Reply::new(200, body.to_string())
}

pub fn rejection(status: u16, message: &str) -> Reply {
    Reply::new(status, json!({ "error": { "message": message } }).to_string())
}

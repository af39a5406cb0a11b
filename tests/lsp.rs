//! `grundy lsp`, through its protocol.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{ROOT, grundy_in};

const URI: &str = "file:///rules/my.game";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    requests: i32,
    version: i32,
    /// The diagnostics that were last published.
    published: Value,
}

impl Editor {
    fn open(text: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, replies, requests: 0, version: 1, published: Value::Null };
        let introduction = editor.request("initialize", json!({ "capabilities": {} })).unwrap();
        assert_eq!(introduction["capabilities"]["hoverProvider"], true);
        editor.notify("initialized", json!({}));
        let opened = json!({ "uri": URI, "languageId": "grundy", "version": 1, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": opened }));
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn change(&mut self, text: &str) {
        self.version += 1;
        let named = json!({ "uri": URI, "version": self.version });
        let change = json!({ "textDocument": named, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", change);
    }

    fn start(&mut self, method: &str, mut params: Value) {
        self.requests += 1;
        params["textDocument"] = json!({ "uri": URI });
        self.send(Request::new(self.requests.into(), method.into(), params));
    }

    fn reply(&mut self) -> Result<Value, i32> {
        loop {
            match Message::read(&mut self.replies).unwrap().expect("the server is running") {
                Message::Response(reply) => {
                    return reply.response_result.map_err(|error| error.code);
                }
                Message::Notification(note) => self.published = note.params,
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        self.start(method, params);
        self.reply()
    }

    fn ask(&mut self, question: &str, line: u32, character: u32) -> Result<Value, i32> {
        let params = json!({ "position": point(line, character), "newName": "new" });
        self.request(&format!("textDocument/{question}"), params)
    }

    fn start_hints(&mut self) {
        self.start("textDocument/inlayHint", json!({ "range": range((0, 0), (9999, 0)) }));
    }

    /// The hints come last, so the diagnostics are then complete.
    fn hints(&mut self) -> Vec<Value> {
        self.start_hints();
        let hints = self.reply().unwrap();
        assert_eq!(self.published["version"], self.version);
        column(&hints, "label")
    }

    fn quit(mut self) {
        assert_eq!(self.request("shutdown", json!({})), Ok(Value::Null));
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn point(line: u32, character: u32) -> Value {
    json!({ "line": line, "character": character })
}

fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "start": point(start.0, start.1), "end": point(end.0, end.1) })
}

fn column(rows: &Value, field: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn problems_follow_the_text() {
    let mut editor = Editor::open("take-any; move to * 1\r\njudge { print \"😀石\", 无 }");
    assert_eq!(editor.hints(), [] as [Value; 0]);
    let ranges = column(&editor.published["diagnostics"], "range");
    assert_eq!(ranges, [range((0, 18), (0, 19)), range((1, 21), (1, 22))]);

    editor.change("take-any\nstart 3 and 5\nexpect wins(1)\nexpect wins(n) for n in 0..3");
    let verdicts =
        ["✓ the first player wins (value 6)", "✓ holds", "✗ this claim is false for n = 0"];
    assert_eq!(editor.hints(), verdicts);
    assert_eq!(column(&editor.published["diagnostics"], "range"), [range((3, 7), (3, 14))]);

    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.ask("hover", 0, 0), Ok(Value::Null));
    assert_eq!(editor.published["diagnostics"], json!([]));
    editor.quit();
}

#[test]
fn names_are_explained_found_and_renamed() {
    let mut editor = Editor::open("param 最多 = 3 # ``` <b>\ntake-from-set 1..最多");
    let places = [range((0, 6), (0, 8)), range((1, 17), (1, 19))];
    let hover = editor.ask("hover", 1, 18).unwrap();
    let wanted = "``````grundy\nparam 最多 = 3 # ``` <b>\n``````\nA param, from line 1.";
    assert_eq!(hover["contents"]["value"], wanted);
    assert_eq!(editor.ask("definition", 1, 18).unwrap()["range"], places[0]);
    assert_eq!(column(&editor.ask("references", 0, 7).unwrap(), "range"), places);
    assert_eq!(column(&editor.ask("rename", 0, 7).unwrap()["changes"][URI], "range"), places);
    assert_eq!(editor.ask("prepareRename", 1, 2), Err(ErrorCode::RequestFailed as i32));
    assert_eq!(column(&editor.ask("documentSymbol", 0, 0).unwrap(), "name"), ["最多"]);
    assert!(column(&editor.ask("completion", 1, 17).unwrap(), "label").contains(&json!("最多")));
    let tokens = editor.ask("semanticTokens/full", 0, 0).unwrap();
    assert_eq!(tokens["data"].as_array().unwrap()[..10], [0, 0, 5, 1, 0, 0, 6, 2, 7, 0]);
    editor.quit();
}

#[test]
fn endless_play_holds_nothing_up() {
    let mut editor = Editor::open("take-any\nexpect all(k >= 0 for j in 0..1e9 for k in 0..1e9)");
    editor.start_hints();
    editor.change("take-any\nexpect k >= 0 for j in 0..1e9 for k in 0..1e9");
    // The first text may have used up its time already, on a slow machine.
    assert!(editor.reply().err().is_none_or(|code| code == ErrorCode::ContentModified as i32));
    assert_eq!(editor.hints(), ["? too large for a quick look"]);
    editor.quit();
}

#[test]
fn every_keystroke_of_a_file_is_answered() {
    let text = "param S = ｛1、3｝ # 石子😀\ngame g(a, b: list) {\n  move to (a - k, b) for k in S\n}\n\
                judge { read word w print \"{w[0] + 'x'}\\\"\" }";
    let mut editor = Editor::open("");
    for (at, _) in text.char_indices() {
        editor.change(&text[..at]);
        for question in ["completion", "hover", "semanticTokens/full"] {
            editor.ask(question, text[..at].matches('\n').count() as u32, 999).unwrap();
        }
    }
    editor.change(&"(".repeat(100_000));
    editor.hints();
    assert_eq!(column(&editor.published["diagnostics"], "severity"), [1]);
    editor.quit();
}

#[test]
fn faulty_messages_get_errors() {
    let mut editor = Editor::open("take-any");
    assert_eq!(editor.request("unknown", json!({})), Err(ErrorCode::MethodNotFound as i32));
    assert_eq!(
        editor.request("textDocument/hover", json!({})),
        Err(ErrorCode::InvalidParams as i32)
    );
    editor.notify("textDocument/didChange", json!(7));
    assert_eq!(editor.ask("hover", u32::MAX, u32::MAX).unwrap()["range"], range((0, 0), (0, 8)));
    editor.quit();
    assert!(grundy_in(ROOT.as_ref(), &["lsp"], b"take-any\n").refused(2).contains("for editors"));
}

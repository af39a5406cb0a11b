//! What `grundy::ide` knows, in the protocol's terms.

use grundy::ide::{Document, Finding, Point, Problem, Role, Stretch};
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::file::File;

pub struct Refusal(pub ErrorCode, pub String);

impl From<grundy::Error> for Refusal {
    fn from(error: grundy::Error) -> Self {
        Self(ErrorCode::RequestFailed, error.diagnostics()[0].message().to_owned())
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, error.to_string())
    }
}

/// A role's type of semantic token, kind of completion and kind of symbol.
const KINDS: [(Role, &str, u8, u8); 13] = [
    (Role::Comment, "comment", 1, 13),
    (Role::Keyword, "keyword", 14, 13),
    (Role::Number, "number", 12, 16),
    (Role::Text, "string", 1, 15),
    (Role::Operator, "operator", 24, 25),
    (Role::Game, "class", 7, 5),
    (Role::Vertex, "enumMember", 20, 22),
    (Role::Param, "property", 10, 7),
    (Role::Constant, "macro", 21, 14),
    (Role::Function, "function", 3, 12),
    (Role::BuiltIn, "method", 3, 12),
    (Role::Coordinate, "parameter", 5, 8),
    (Role::Variable, "variable", 6, 13),
];

fn kind(role: Role) -> usize {
    KINDS.iter().position(|kind| kind.0 == role).expect("every role is listed")
}

pub fn introduction() -> Value {
    let legend = json!({ "tokenTypes": KINDS.map(|kind| kind.1), "tokenModifiers": [] });
    json!({
        "serverInfo": { "name": "grundy", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": 1 },
            "completionProvider": {},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "inlayHintProvider": true,
            "semanticTokensProvider": { "legend": legend, "full": true },
        },
    })
}

pub fn problems(file: &File) -> Value {
    let played = file.remarks.iter().flatten().flat_map(|remark| &remark.problem);
    let diagnostics = each(file.document().problems().iter().chain(played), |problem: &Problem| {
        let severity = if problem.is_error { 1 } else { 2 };
        json!({ "range": problem.range, "severity": severity, "source": "grundy", "message": problem.message })
    });
    json!({ "uri": file.uri, "version": file.version, "diagnostics": diagnostics })
}

pub fn answer(method: &str, params: &Value, file: Option<&File>) -> Result<Value, Refusal> {
    let unknown = || Refusal(ErrorCode::MethodNotFound, format!("no method {method}"));
    let question = method.strip_prefix("textDocument/").ok_or_else(unknown)?;
    let Some(file) = file else { return Ok(Value::Null) };
    let document = file.document();
    let point = || Point::deserialize(&params["position"]);
    let location = |range: Stretch| json!({ "uri": file.uri, "range": range });
    Ok(match question {
        "hover" => json!(document.hover(point()?).map(|hover| {
            json!({ "range": hover.range, "contents": markdown(&hover.code, &hover.meaning) })
        })),
        "completion" => each(document.completions(point()?).iter().enumerate(), |(rank, one)| {
            json!({
                "label": one.word,
                "kind": KINDS[kind(one.role)].2,
                "sortText": format!("{rank:06}"),
                "documentation": markdown(&one.code, &one.meaning),
                "textEdit": { "range": one.range, "newText": one.word },
            })
        }),
        "definition" => json!(document.definition(point()?).map(location)),
        "references" => {
            let is_wanted = params["context"]["includeDeclaration"] != false;
            let unwanted = document.definition(point()?).filter(|_| !is_wanted);
            let all = document.references(point()?).into_iter();
            each(all.filter(|&range| Some(range) != unwanted), location)
        }
        "prepareRename" => json!(document.renamable(point()?)?),
        "rename" => {
            let name = String::deserialize(&params["newName"])?;
            let edits = each(
                document.rename(point()?, &name)?,
                |range| json!({ "range": range, "newText": name }),
            );
            json!({ "changes": { &file.uri: edits } })
        }
        "documentSymbol" => each(
            document.symbols(),
            |symbol| json!({ "name": symbol.name, "kind": KINDS[kind(symbol.role)].3, "location": location(symbol.range) }),
        ),
        "inlayHint" => {
            let shown = Stretch::deserialize(&params["range"])?;
            let remarks = file.remarks.iter().flatten();
            each(remarks.filter(|one| (shown.start..=shown.end).contains(&one.range.end)), |one| {
                let sign = match one.finding {
                    Finding::Settled => '✓',
                    Finding::Failed => '✗',
                    Finding::Unknown => '?',
                };
                json!({ "position": one.range.end, "label": format!("{sign} {}", one.text), "paddingLeft": true })
            })
        }
        "semanticTokens/full" => json!({ "data": semantic_tokens(document) }),
        _ => return Err(unknown()),
    })
}

fn each<T>(items: impl IntoIterator<Item = T>, shown: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(shown).collect()
}

/// The fence is longer than any in the code, which so stays text.
fn markdown(code: &str, meaning: &str) -> Value {
    let fence = "`".repeat(3 + code.matches('`').count());
    json!({ "kind": "markdown", "value": format!("{fence}grundy\n{code}\n{fence}\n{meaning}") })
}

/// Five numbers a token, with each place counted from the one before.
fn semantic_tokens(document: &Document) -> Vec<u32> {
    let mut last = Point::default();
    let numbers = |(Stretch { start, end }, role)| {
        let before = std::mem::replace(&mut last, start);
        let along = start.character - if start.line == before.line { before.character } else { 0 };
        [start.line - before.line, along, end.character - start.character, kind(role) as u32, 0]
    };
    document.colours().into_iter().flat_map(numbers).collect()
}

use std::time::Duration;

use super::*;

/// A document, and the point of the `$` in its text.
fn marked(text: &str) -> (Document, Point) {
    let before = &text[..text.find('$').unwrap()];
    let line = before.matches('\n').count() as u32;
    let character = before.rsplit('\n').next().unwrap().encode_utf16().count() as u32;
    (Document::new("test.game", &text.replacen('$', "", 1)), Point { line, character })
}

fn written(document: &Document, range: Stretch) -> &str {
    &document.source.text[document.lines.offset(range.start)..document.lines.offset(range.end)]
}

/// The line of each problem, from 1, and the text that it marks.
fn problems(text: &str) -> Vec<String> {
    let document = Document::new("test.game", text);
    let show =
        |one: &Problem| format!("{} {}", one.range.start.line + 1, written(&document, one.range));
    document.problems().iter().map(show).collect()
}

fn renamed(text: &str, new_name: &str) -> Result<String, String> {
    let (document, point) = marked(text);
    let places = document.rename(point, new_name);
    let mut text = document.source.text.clone();
    for place in places.map_err(|error| error.diagnostics()[0].message().to_owned())?.iter().rev() {
        let bytes = document.lines.offset(place.start)..document.lines.offset(place.end);
        text.replace_range(bytes, new_name);
    }
    Ok(text)
}

#[test]
fn each_mistake_is_reported_once() {
    let text = "let f(x) = x +\ngame g {\n  move to n - * 2\n  move to n ^ 2\n  move to f(m)\n  move to m\n}\n\
                judge {\n  read\n  for i in {\n    print i\n  }\n  print missing\n}";
    assert_eq!(problems(text), ["2 game", "3 *", "4 ^", "6 m", "10 for", "11 print", "13 missing"]);
    assert_eq!(problems("take-any\nnonsense here\nstart x"), ["2 nonsense", "3 x"]);
    assert_eq!(problems("game g {\n  take-any\njudge { print y }"), ["3 judge"]);
    assert_eq!(problems("start z\ngame g {\n  move to (n -"), ["1 z", "3 "]);
    assert_eq!(problems("take-any }\nstart z"), ["1 }", "2 z"]);
    assert_eq!(problems("param unused = 1\ntake-any"), ["1 unused"]);
}

#[test]
fn places_count_utf16_on_any_line_ending() {
    let document = Document::new("test.game", "take-any\r\njudge { print \"😀石\", 无 }\r");
    let [start, end] = [21, 22].map(|character| Point { line: 1, character });
    assert_eq!(document.problems()[0].range, Stretch { start, end });
    assert_eq!(document.lines.offset(Point { line: 0, character: 99 }), 8);
    assert_eq!(document.lines.offset(Point { line: 99, character: 0 }), document.source.text.len());
}

#[test]
fn words_are_coloured_by_what_they_mean() {
    use Role::*;
    let text = "param to = 1 # 注\ngame g(x: bag) { move to without(x, to) if 1 ∉ x }\n\
                Take Any\njudge { read word w print \"a{len(w)}\" }";
    let document = Document::new("test.game", text);
    let colours = document.colours();
    let words = |role| {
        let of_role = colours.iter().filter(move |one| one.1 == role);
        of_role.map(|one| written(&document, one.0)).collect::<Vec<_>>().join("|")
    };
    assert_eq!(words(Keyword), "param|game|bag|move|to|if|∉|Take Any|judge|read|word|print");
    assert_eq!([words(Param), words(Coordinate), words(Variable)], ["to|to", "x|x|x", "w|w"]);
    assert_eq!([words(BuiltIn), words(Text), words(Comment)], ["without|len", "\"a|\"", "# 注"]);
}

#[test]
fn the_glossary_has_every_word_of_the_grammar() {
    let known: Vec<&str> =
        glossary::ENTRIES.iter().flat_map(|entry| entry.word.split('-')).collect();
    for quoted in include_str!("../../grammar/game.pest").split("^\"").skip(1) {
        let word = glossary::spelling(quoted.split('"').next().unwrap());
        assert!(!word.starts_with(char::is_alphabetic) || known.contains(&&*word), "{word}");
    }
}

#[test]
fn names_lead_to_the_binding_in_view() {
    let defined_at = |text| {
        let (document, point) = marked(text);
        document.definition(point).map(|range| range.start.character)
    };
    assert_eq!(defined_at("let k = 1; move to n - $k for k in 1..k"), Some(29));
    assert_eq!(defined_at("let k = 1; move to n - k for k in 1..k$"), Some(4));
    assert_eq!(defined_at("param k = 1; take-from-set {k} judge { read $k }"), Some(6));
    assert_eq!(defined_at("take-any judge { read a let a = 2 print $a }"), Some(22));
    assert_eq!(defined_at("graph g { a -> b; b -> c } start $b"), Some(15));
    assert_eq!(defined_at("move to $n - 1"), None);
}

#[test]
fn hover_explains_our_words_and_the_users() {
    let hover = |text| {
        let (document, point) = marked(text);
        document.hover(point).map(|hover| format!("{} | {}", hover.code, hover.meaning))
    };
    assert_eq!(hover("move to ab$s(n -").unwrap(), "abs(x) | The absolute value.");
    assert_eq!(
        hover("let abs(x) = 0\nmove to ab$s(n)").unwrap(),
        "let abs(x) = 0 | A function, from line 1."
    );
    assert!(hover("take_$any").unwrap().starts_with("take-any | "));
    assert_eq!(hover("move to $word"), None);
}

#[test]
fn completion_offers_what_is_in_view() {
    let offered = |text| {
        let (document, point) = marked(text);
        let all = document.completions(point).into_iter();
        let own = all.filter(|one| !matches!(one.role, Role::Keyword | Role::BuiltIn));
        own.map(|one| one.word).collect::<Vec<_>>().join(" ")
    };
    let text = "param P = 1\ngame g(a, b) {\n  move to (a - j, b) for j in 1..P\n  move to (a - $ for k in 1..3\n}";
    assert_eq!(offered(text), "b a g P k n");
    assert_eq!(offered("game g(a) { move to a - 1 }\njudge { read x\n print $"), "x g n");
    assert_eq!(offered("take-any # a$"), "");

    let (document, point) = marked("take-fr$");
    let completions = document.completions(point);
    let keyword = completions.iter().find(|one| one.word == "take-from-set").unwrap();
    assert_eq!(written(&document, keyword.range), "take-fr");
}

#[test]
fn renaming_changes_one_binding_or_refuses() {
    let text = "param $k = 2; move to n - k for k in 1..k; judge { read k print \"{k}k\" }";
    let wanted =
        "param 最多 = 2; move to n - k for k in 1..最多; judge { read 最多 print \"{最多}k\" }";
    assert_eq!(renamed(text, "最多").unwrap(), wanted);
    for (text, name, refusal) in [
        (text, "n", "clash"),
        (text, "for", "cannot be a name"),
        ("let $a = 1; let b = 2; take-from-set {a}", "b", "clash"),
        ("let $f(x) = x; move to f(abs(n) - 1)", "abs", "clash"),
        ("let $a = 1; move to a -", "b", "syntax"),
        ("move to $n - 1", "m", "always"),
    ] {
        assert!(renamed(text, name).unwrap_err().contains(refusal), "{text}");
    }
}

#[test]
fn remarks_judge_the_start_and_each_claim() {
    let remarks = |text| {
        let limits = Limits::default().with_memory(1 << 24).with_timeout(Duration::from_secs(60));
        let document = Document::new("test.game", text);
        document.remarks(limits).map(|one| (one.finding, one.text)).collect::<Vec<_>>()
    };
    let found = remarks(
        "move to n - k for k in 1..popcount(n)\nstart 1\nexpect wins(1e15)\n\
         expect wins(n) for n in 0..3\nexpect loses(0)",
    );
    let findings: Vec<Finding> = found.iter().map(|one| one.0).collect();
    assert_eq!(findings, [Finding::Settled, Finding::Unknown, Finding::Failed, Finding::Settled]);
    assert_eq!(found[0].1, "the first player wins (value 1)");
    assert_eq!(found[2].1, "this claim is false for n = 0");
    let faulty = remarks("let a = 1 / 0; take-from-set {a}; start 1");
    assert_eq!(faulty, [(Finding::Failed, "division by zero".to_owned())]);
}

/// Every state that typing a file passes through, and the same with a piece cut from its middle.
#[test]
fn half_typed_files_get_ordered_answers() {
    for (index, (name, text)) in Game::built_in().enumerate() {
        let whole = Document::new(name, text);
        assert_eq!(whole.problems(), [], "{name}");
        let is_unknown = |token: &&Token| {
            whole.role(token) == Some(Role::Variable) && whole.names.meant_by(token).is_none()
        };
        assert!(whole.tokens.iter().find(is_unknown).is_none(), "{name}");

        let cuts: Vec<usize> =
            text.char_indices().map(|(at, _)| at).skip(index).step_by(197).collect();
        let prefixes = cuts.iter().map(|&cut| text[..cut].to_owned());
        let holed = cuts.windows(2).map(|pair| [&text[..pair[0]], &text[pair[1]..]].concat());
        for typed in prefixes.chain(holed) {
            let document = Document::new(name, &typed);
            let has_errors = document.problems().iter().any(|problem| problem.is_error);
            assert_eq!(has_errors, Game::parse(name, &typed).is_err(), "{typed}");
            let colours = document.colours();
            assert!(colours.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start), "{typed}");
            if let Some((last, _)) = colours.last() {
                _ = (document.completions(last.end), document.hover(last.end));
                _ = document.rename(last.start, "other");
            }
        }
    }
}

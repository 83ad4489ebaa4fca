use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::board::{Color, Handicap, Position};
use crate::engine::Level;

/// The variables that each message uses, read from the source so that every variant counts.
fn variables(language: Language) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let (mut messages, mut id) = (BTreeMap::<_, BTreeSet<_>>::new(), "");
    let lines = FILES[language as usize].iter().flat_map(|file| file.lines());
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with(char::is_alphabetic) {
            id = line.split_once(" =").unwrap().0;
        }
        let names = line.split('$').skip(1).filter_map(|rest| rest.split([' ', '}']).next());
        messages.entry(id).or_default().extend(names);
    }
    messages
}

#[test]
fn both_languages_have_the_same_messages_with_the_same_variables() {
    let [english, mut japanese] = Language::ALL.map(variables);
    // The English help is in the doc comments.
    japanese.retain(|id, _| !id.starts_with("help-"));
    for id in english.keys().chain(japanese.keys()) {
        assert_eq!(english.get(id), japanese.get(id), "{id}");
    }
    for language in Language::ALL {
        for id in language.ids() {
            assert!(language.find(id, &FluentArgs::new()).is_some(), "{id}");
        }
    }
}

#[test]
fn a_locale_is_japanese_or_else_english() {
    let japanese = ["ja", "ja-JP", "ja_JP.UTF-8", "JA"].map(Language::of_locale);
    assert_eq!(japanese, [Language::Japanese; 4]);
    assert_eq!(["", "C", "en-GB", "fr-FR", "jam"].map(Language::of_locale), [Language::English; 5]);
}

#[test]
fn sides_and_ranks_have_the_players_words() {
    let sides = |start: Position| Color::ALL.map(|color| Language::Japanese.side(color, &start));
    assert_eq!(sides(Position::start()), ["先手", "後手"]);
    assert_eq!(sides(Handicap::Rook.position()), ["下手", "上手"]);
    let ranks = [1, 15, 16, 18].map(|level| Language::Japanese.rank(Level::new(level).unwrap()));
    assert_eq!(ranks, ["15級", "1級", "初段", "三段"]);
}

#[test]
fn an_error_is_translated_cause_by_cause() {
    for (english, japanese) in [
        ("a.kif, line 12: two pawns on file 5", "a.kif の 12 行目: 二歩です（5筋）"),
        ("the piece on 7g is a pawn, not a promoted lance", "７七の駒は成香ではなく歩です"),
        ("it is White's turn: something new", "後手の手番です: something new"),
        ("there is no queen in hand", "there is no queen in hand"),
    ] {
        assert_eq!(Language::Japanese.translate(english), japanese);
        assert_eq!(Language::English.translate(english), english);
    }
}

#[test]
fn each_error_template_translates_its_own_text() {
    for template in errors::TEMPLATES.iter() {
        let mut text = say!(Language::English, template.id);
        for name in &variables(Language::English)[template.id] {
            let samples = [("number", "7"), ("piece", "pawn"), ("side", "Black"), ("square", "7g")];
            let sample = samples.into_iter().find(|(kind, _)| name.starts_with(kind));
            text = text.replace(&format!("{{${name}}}"), sample.map_or("X", |(_, value)| value));
        }
        assert!(!Language::Japanese.translate(&text).is_ascii(), "{}: {text}", template.id);
    }
}

fn append_source(path: &std::path::Path, text: &mut String) {
    if path.is_dir() {
        path.read_dir().unwrap().for_each(|entry| append_source(&entry.unwrap().path(), text));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        *text += &std::fs::read_to_string(path).unwrap();
    }
}

/// Rewording an error would otherwise lose its translation in silence.
#[test]
fn each_error_template_is_still_in_the_source() {
    let mut source = String::new();
    append_source(concat!(env!("CARGO_MANIFEST_DIR"), "/src").as_ref(), &mut source);
    let is_ours = |id: &str| !id.starts_with("error-clap-") && !id.starts_with("error-os-");
    let is_stale =
        |literal: &str| !literal.split(" is not ").all(|part| source.contains(part.trim()));
    let templates = errors::TEMPLATES.iter().filter(|template| is_ours(template.id));
    let stale = templates.filter(|template| template.literals().any(is_stale));
    assert_eq!(Vec::from_iter(stale.map(|template| template.id)), [""; 0]);
}

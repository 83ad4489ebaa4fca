use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::board::{Color, Handicap, Position};
use crate::engine::Level;
use crate::formats::record::RecordFile;
use crate::util::text::{CannotRead, TextError};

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
    // The English of these is in the code.
    japanese
        .retain(|id, _| !["help-", "error-", "usage-"].iter().any(|start| id.starts_with(start)));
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
fn each_error_has_its_message_with_its_variables() {
    let calls = include_str!("errors.rs").split("ja!(\"").skip(2);
    let calls = Vec::from_iter(calls.filter_map(|call| call.lines().next()?.split_once('"')));
    let mut messages = variables(Language::Japanese);
    messages.retain(|id, _| id.starts_with("error-"));
    let called = BTreeSet::from_iter(calls.iter().map(|(id, _)| format!("error-{id}")));
    assert_eq!(called, messages.keys().map(|&id| id.to_owned()).collect());
    for (id, arguments) in calls {
        let given = arguments.split(", ").filter_map(|one| one.split([' ', ')']).next());
        assert!(messages[&*format!("error-{id}")].is_subset(&given.collect()), "{id}");
    }
}

#[test]
fn an_error_is_translated_cause_by_cause() {
    for (record, japanese) in [
        (
            "▲７六歩 △３四歩 ▲５五歩打 △８四歩",
            "3手目の ▲5五歩打 は反則です: 持ち駒に歩がありません",
        ),
        ("1 ７六成香(77)", "1手目 7六成香(77): ７七の駒は成香ではなく歩です"),
        ("startpos moves 7g7f ▲２六歩", "2手目: ▲2六歩: 後手の手番です"),
        ("startpos moves 7g7e", "1手目: 7g7e は反則です: 歩はそのようには動けません"),
        ("4k4/9/9/9/P8/P8/9/9/4K4 b - 1", "ありえない局面です: 先手の9筋が二歩です"),
    ] {
        let file = RecordFile::from_text(record);
        let error = file.for_each(|_, _| Ok(())).unwrap_err();
        let found = Language::Japanese.error(&error);
        let expected = format!("text の 1 行目: {japanese}");
        assert_eq!(found, expected);
        let public = file.records().next().unwrap().unwrap_err();
        assert_eq!(Language::English.error(&error), public.to_string());
    }
}

#[test]
fn a_text_that_reads_like_an_error_stays_as_it_is() {
    let path = "a: the king is in check".into();
    let source = std::io::Error::from(TextError::TooLarge(5));
    assert_eq!(
        Language::Japanese.explain(&CannotRead { path, source }),
        "a: the king is in check を読み込めません: 上限の 5 バイトを超えています"
    );
}

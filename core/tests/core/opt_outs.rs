//! Asking for the texts to stop, as people do it.

use figurines_core::town::parser::Preference;

use crate::support::{bundled, hamlet, release_of};

#[track_caller]
fn assert_all(texts: &[&str], expected: Option<Preference>) {
    // Neither town has German, whose words count all the same.
    for release in [bundled(), release_of(&hamlet())] {
        let read = texts.iter().map(|text| (text, release.preference_in(text)));
        assert_eq!(Vec::from_iter(read.filter(|it| it.1 != expected)), []);
    }
}

#[test]
fn a_clear_request_stops_texts() {
    let texts = [
        "Stop!",
        "“quit”",
        "ＳＴＯＰ",
        "stop ✋",
        "STOP STOP STOP",
        "Stop.\n\nSent from my Pixel",
        "stop\n- Maria",
        "Stop. Regards, Joe",
        "opt out please",
        "pls stop texting",
        "Can you stop sending me these messages?",
        "I don't want any more texts",
        "take me off your list",
        "please remove my number",
        "do not text me again",
        "No more messages, thanks",
        "take my number off your list",
        "I no longer wish to receive messages",
        "dont send me any more",
        "leave this list",
        "look, stop texting me",
        "Help. Stop texting me",
        "stop bloody texting me",
        "stop texting me \"You are at the green again\"",
        "> You could text GO the pier\nSTOP",
        "Stopp!",
        "Abmelden",
        "keine Nachrichten mehr bitte",
    ];
    assert_all(&texts, Some(Preference::Stop));
}

#[test]
fn a_doubtful_one_is_worth_a_question() {
    let texts = [
        "Sorry, wrong number",
        "who's this??",
        "just leave me alone",
        "sotp",
        "unsubscibe",
        "stop it",
        "take me off this please",
    ];
    assert_all(&texts, Some(Preference::MaybeStop));
}

#[test]
fn play_is_never_taken_for_one() {
    let texts = [
        "go to the bus stop",
        "say STOP",
        "say Help! Stop!",
        "go to the pub and stop there",
        "say stop texting me",
        "say who is this",
        "leave",
        "drop",
        "help how do I stop",
        "report he won't stop messaging me",
        "please",
        "drop the kite. say Help! Stop!",
        "Liked “Bo says that it is raining. Stop!”",
        "> Do you want these texts to stop? Text STOP if so\ngo pier",
        "Auto-reply: I'm driving, and will see your message when I stop",
        "stop the van",
        "",
    ];
    let release = bundled();
    let read = texts.iter().map(|text| (text, release.preference_in(text)));
    assert_eq!(Vec::from_iter(read.filter(|it| it.1.is_some())), []);
}

#[test]
fn the_way_back_is_start() {
    assert_all(&["START", "unstop", "Start."], Some(Preference::Start));
}

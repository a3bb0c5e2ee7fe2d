//! What the page knows, and keeping that in step with the server however poor the signal is.

use figurines_core::protocol::play::{
    GetNow, GetStory, News, Now, Play, PlayerRequest, Story, Visit,
};
use figurines_core::protocol::{Direction, Tidings, Update, Watch};
use figurines_core::time::WallTime;
use figurines_live::server::{self, Failure};
use figurines_live::{Cue, LiveEvent};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::spawn_local;

use crate::client::{CatchingUp, Chronicle, Command, Standing, go_to, random_token, wall_time};
use crate::pages::play::site::{COMMANDS, COPY, SETTINGS, forget_player};

const RETRY_MILLIS: u32 = 3_000;
const EARLIER_LINES: u32 = 300;

/// All that is needed to show the page with no signal.
#[derive(Serialize, Deserialize)]
pub struct Kept<N = Now, C = Chronicle> {
    now: N,
    story: C,
}

impl Kept {
    /// What the page came with, or else the browser's own copy. The server is asked afterwards.
    pub async fn first() -> Option<Self> {
        let kept = COPY.recall::<Self>();
        if let Some((now, latest)) = in_page::<(Now, Story)>("latest") {
            return Some(Self::renewed(kept, now, latest));
        } else if kept.is_some() {
            return kept;
        }
        loop {
            match server::call(&GetNow {}).await {
                Ok(now) => return Some(Self { now, story: Chronicle::default() }),
                Err(Failure::SignedOut) => break,
                Err(_) => TimeoutFuture::new(RETRY_MILLIS).await,
            }
        }
        sign_in();
        None
    }

    fn renewed(kept: Option<Self>, now: Now, latest: Story) -> Self {
        let mut story = Chronicle::default();
        match kept {
            Some(kept) if kept.now.printing == now.printing => story = kept.story,
            Some(kept) if !kept.now.printing.is_same_story(&now.printing) => forget_player(),
            _ => {}
        }
        story.add(latest.lines);
        Self { now, story }
    }
}

/// The JSON that the server has put in a `meta` element.
pub fn in_page<T: DeserializeOwned>(id: &str) -> Option<T> {
    serde_json::from_str(&document().get_element_by_id(id)?.get_attribute("content")?).ok()
}

fn sign_in() {
    forget_player();
    go_to(SETTINGS);
}

#[derive(Clone, Copy)]
pub struct State {
    pub now: RwSignal<Now>,
    pub story: RwSignal<Chronicle>,
    pub commands: RwSignal<Vec<Command>>,
    pub is_offline: RwSignal<bool>,
    /// The latest line when the page was opened.
    pub opened_at: Option<WallTime>,
    /// When the player was last here before this visit.
    pub last_visit: RwSignal<Option<WallTime>>,
    chores: StoredValue<Chores>,
}

#[derive(Default)]
struct Chores {
    are_in_hand: bool,
    must_catch_up: bool,
    /// How often news has come, which is fresher than any answer that it overtakes.
    news: u32,
}

impl State {
    pub fn follow(Kept { now, story }: Kept) -> Self {
        let state = Self {
            now: RwSignal::new(now),
            opened_at: story.latest(),
            story: RwSignal::new(story),
            commands: RwSignal::default(),
            is_offline: RwSignal::new(false),
            last_visit: RwSignal::default(),
            chores: StoredValue::default(),
        };
        state.hold_commands();
        spawn_local(figurines_live::follow_as::<Tidings>(Watch::Story, move |event| {
            state.hear(event);
        }));
        spawn_local(
            async move { state.last_visit.set(server::call(&Visit {}).await.ok().flatten()) },
        );
        // Nothing that has waited is sent before the page knows how things stand.
        state.chores.write_value().must_catch_up = true;
        state
    }

    fn hear(self, event: LiveEvent) {
        match event {
            LiveEvent::Update(Update::News(news)) => self.take_in(*news),
            LiveEvent::Update(Update::Heartbeat) => {}
            // After a break or a refusal, asking is how the page learns how things stand.
            _ => self.catch_up_soon(),
        }
    }

    fn take_in(self, News { situation, clock, lines }: News) {
        self.chores.write_value().news += u32::from(situation.is_some());
        match situation {
            Some(situation) => self.now.write().situation = situation,
            None => self.now.write().situation.clock = clock,
        }
        self.story.write().add(lines);
        self.keep();
    }

    pub fn send(self, text: String) {
        Cue::Acted.give();
        let command = Command {
            id: random_token(),
            text,
            typed: wall_time(),
            question: self.now.read_untracked().situation.question.clone(),
            standing: if self.is_offline.get_untracked() { Standing::Held } else { Standing::New },
        };
        self.edit_commands(&|all| all.push(command.clone()));
        self.do_chores();
    }

    /// The stored list is the true one, as another tab may have added to it.
    pub fn edit_commands(self, edit: &dyn Fn(&mut Vec<Command>)) {
        let mut all = COMMANDS.recall().unwrap_or_else(|| self.commands.get_untracked());
        edit(&mut all);
        let story = self.story.read_untracked();
        all.retain(|it| story.place_of(Direction::In, it.id.as_str()).is_none());
        drop(story);
        COMMANDS.keep(Some(&all));
        self.commands.set(all);
    }

    fn hold_commands(self) {
        self.edit_commands(&|all| {
            all.iter_mut().filter(|it| it.is_due()).for_each(|it| it.standing = Standing::Held);
        });
    }

    fn keep(self) {
        let (now, story) = (self.now.read_untracked(), self.story.read_untracked());
        COPY.keep(Some(&Kept { now: &*now, story: &*story }));
        drop((now, story));
        self.edit_commands(&|_| {});
    }

    fn catch_up_soon(self) {
        self.chores.write_value().must_catch_up = true;
        self.do_chores();
    }

    /// One request is under way at a time, so commands are played in the order of their typing.
    fn do_chores(self) {
        if std::mem::replace(&mut self.chores.write_value().are_in_hand, true) {
            return;
        }
        spawn_local(async move {
            while let Err(failure) = self.work().await {
                if failure == Failure::SignedOut {
                    return sign_in();
                }
                self.is_offline.set(true);
                self.chores.write_value().must_catch_up = true;
                self.hold_commands();
                TimeoutFuture::new(RETRY_MILLIS).await;
            }
            self.chores.write_value().are_in_hand = false;
        });
    }

    async fn work(self) -> Result<(), Failure> {
        loop {
            if std::mem::take(&mut self.chores.write_value().must_catch_up) {
                self.catch_up().await?;
                continue;
            }
            let due = self.commands.read_untracked().iter().find(|it| it.is_due()).cloned();
            let Some(command) = due else { return Ok(()) };
            let standing = self.see_off(&command).await?;
            self.edit_commands(&|all| {
                all.iter_mut()
                    .filter(|it| it.id == command.id)
                    .for_each(|it| it.standing = standing.clone());
            });
        }
    }

    async fn see_off(self, command: &Command) -> Result<Standing, Failure> {
        if command.is_too_late(wall_time(), &self.now.read_untracked().situation.question) {
            return Ok(Standing::TooLate);
        }
        match server::call(&Play {
            id: command.id.clone(),
            wish: PlayerRequest::Text(command.text.clone()),
        })
        .await
        {
            Ok(()) => {
                // If it does not come back, the live connection has died without a word.
                spawn_local(async move {
                    TimeoutFuture::new(RETRY_MILLIS).await;
                    if self
                        .commands
                        .read_untracked()
                        .iter()
                        .any(|it| it.standing == Standing::Taken)
                    {
                        self.catch_up_soon();
                    }
                });
                Ok(Standing::Taken)
            }
            Err(Failure::Refused(why)) => Ok(Standing::Refused(why.message)),
            Err(failure) => Err(failure),
        }
    }

    async fn catch_up(self) -> Result<(), Failure> {
        let news = self.chores.read_value().news;
        let mut now = server::call(&GetNow {}).await?;
        let printing = self.now.read_untracked().printing.clone();
        if !printing.is_same_story(&now.printing) {
            // Someone else has signed in, in another tab.
            return Err(Failure::SignedOut);
        } else if self.chores.read_value().news != news {
            now.situation = self.now.read_untracked().situation.clone();
        }
        // An erasure may have blanked any line. The old story stays until the new is all here.
        let latest = std::mem::replace(&mut now.printing, printing.clone());
        let mut anew = (latest != printing).then(Chronicle::default);
        self.now.set(now);
        self.is_offline.set(false);
        let mut next = Some(CatchingUp::default());
        while let Some(so_far) = next {
            let lines = so_far.before.map(|_| EARLIER_LINES);
            let page =
                server::call(&GetStory { before: so_far.before, search: String::new(), lines })
                    .await?;
            next = match &mut anew {
                Some(story) => story.catch_up(so_far, page),
                None => self.story.write().catch_up(so_far, page),
            };
        }
        if let Some(story) = anew {
            self.story.set(story);
            self.now.write().printing = latest;
            // Lines may have come meanwhile.
            self.chores.write_value().must_catch_up = true;
        }
        self.keep();
        Ok(())
    }
}

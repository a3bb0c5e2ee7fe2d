//! The demo's bots. Their texts take the same way as anyone's.

use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::api::PhoneKey;
use figurines_core::bots::Bot;
use figurines_core::dice::Dice;
use figurines_core::game::{Game, Stage, Status};
use figurines_core::ids::PlayerId;
use figurines_core::time::{Span, WallTime};

use crate::host::Host;

const BOTS: usize = 28;
const PULSE: Duration = Duration::from_millis(400);
/// The time between one bot's texts.
const MUSING: [Span; 2] = [Span::seconds(6), Span::seconds(24)];

struct Member {
    player: PlayerId,
    bot: Bot,
    next_text: WallTime,
}

struct Crowd {
    members: Vec<Member>,
    dice: Dice,
}

/// Runs until the host stops or the game ends.
pub async fn keep_lively(host: Host) {
    if let Err(error) = play(&host).await
        && !host.is_stopping()
    {
        tracing::error!("the bots have stopped: {error:#}");
    }
}

async fn play(host: &Host) -> Result<()> {
    let mut crowd = Crowd { members: Vec::new(), dice: Dice::new(crate::random_seed()?) };
    for pulse in 0_u64.. {
        for _ in crowd.members.len()..BOTS {
            crowd.members.extend(recruit(host, &mut crowd.dice).await?);
        }
        let (now, texts);
        now = host.now();
        (texts, crowd) = host.ask(move |game| (crowd.texts(game, now), crowd)).await?;
        for (player, text) in texts {
            host.receive(player, &pulse.to_string(), text).await?;
        }
        tokio::time::sleep(PULSE).await;
        if !host.ask(Game::is_open).await? {
            break;
        }
    }
    Ok(())
}

/// Gives none if the name that the bot chose was taken.
async fn recruit(host: &Host, dice: &mut Dice) -> Result<Option<Member>> {
    let (mut bot, release) =
        (Bot::new(crate::random_seed()?), host.ask(|game| game.release().clone()).await?);
    let registration =
        bot.registration(&release).context("the town has no figurines, or no names for bots")?;
    let phone = PhoneKey::try_from(format!("bot-{:016x}", crate::random_seed()?))
        .map_err(anyhow::Error::msg)?;
    let player = host.admit(&(&phone).into(), registration).await?.ok();
    let next_text = host.now() + dice.between([Span::ZERO, MUSING[0]]);
    Ok(player.map(|player| Member { player, bot, next_text }))
}

impl Crowd {
    fn texts(&mut self, game: &Game, now: WallTime) -> Vec<(PlayerId, String)> {
        self.members
            .retain(|it| game.player(it.player).is_some_and(|it| it.status != Status::Dead));
        // A visitor who waits on the road should not wait in vain.
        let is_bot = |player| self.members.iter().any(|member| member.player == player);
        let mut is_awaited =
            game.players().any(|(id, it)| it.stage() == Some(Stage::Waiting) && !is_bot(id));
        let mut texts = Vec::new();
        for member in &mut self.members {
            let errand = is_awaited.then(|| member.bot.set_off(game, member.player)).flatten();
            is_awaited &= errand.is_none();
            if errand.is_some() || member.next_text <= now {
                member.next_text = now + self.dice.between(MUSING);
                texts.extend(
                    errand
                        .or_else(|| member.bot.text(game, member.player))
                        .map(|text| (member.player, text)),
                );
            }
        }
        texts
    }
}

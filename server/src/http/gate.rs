//! Who is asking, and whether they may.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::extract::{ConnectInfo, Request};
use axum::http::{HeaderMap, StatusCode, header};
use figurines_core::api::{Access, Role, Token, word_for};

use figurines_core::ids::PlayerId;
use figurines_core::town::{Edition, Release};

use super::{Answer, Failure};
use crate::host::Host;
use crate::store::{Act, Claimant, PassKind, Session};

/// What a request says of its sender.
#[derive(Clone)]
pub struct Knock {
    headers: HeaderMap,
    peer: IpAddr,
    /// It could change something, or it opens a WebSocket, which any site may try.
    is_weighty: bool,
}

#[derive(Clone)]
pub struct Caller {
    pub knock: Knock,
    /// Those that may use the route, the most senior first.
    pub sessions: Vec<Session>,
    pub player: Option<PlayerId>,
}

pub const PLAYER_COOKIE: &str = "figurines_player";

/// Each role has its own cookie, so that one browser can show all of the demo's pages.
pub fn cookie_name(role: Role) -> String {
    format!("figurines_{}", word_for(role))
}

impl Knock {
    pub fn of(request: &Request) -> Self {
        let peer = request.extensions().get::<ConnectInfo<SocketAddr>>();
        Self {
            headers: request.headers().clone(),
            peer: peer.map_or(Ipv4Addr::UNSPECIFIED.into(), |it| it.ip().to_canonical()),
            is_weighty: !request.method().is_safe()
                || request.headers().contains_key(header::UPGRADE),
        }
    }

    pub async fn admit(self, host: &Host, access: Access) -> Answer<Caller> {
        if self.is_weighty && self.is_cross_site(host) {
            return Err(Failure::new(
                StatusCode::FORBIDDEN,
                "This request came from another site.",
            ));
        }
        if access == Access::Public {
            return Ok(Caller { knock: self, sessions: Vec::new(), player: None });
        }
        let mut sessions = Vec::new();
        for role in Role::ALL {
            let Some(token) = self.cookie(&cookie_name(role)) else { continue };
            let kind = if role.is_display() { PassKind::Display } else { PassKind::Session };
            let account = host.store().account_with(kind, &token, host.now()).await?;
            sessions.extend(account.map(|account| Session { token, account }));
        }
        let player = match self.cookie(PLAYER_COOKIE) {
            Some(token) => host.store().player_with(PassKind::Player, &token, host.now()).await?,
            None => None,
        };
        let (settings, is_signed_in) =
            (host.settings(), !sessions.is_empty() && access != Access::Player);
        sessions.retain(|session| access.roles().contains(&session.account.role));
        let is_open = match access {
            Access::Anyone => true,
            Access::Player => player.is_some(),
            // A kiosk that has been shut out must not pass for a visitor's own phone.
            Access::Visitors => !settings.sign_up.kiosk_only && !self.is_kiosk(host),
            Access::Demo | Access::Onlookers => settings.demo,
            _ => false,
        };
        match (is_open || !sessions.is_empty(), is_signed_in) {
            (true, _) => Ok(Caller { knock: self, sessions, player }),
            _ if access == Access::Demo => {
                Err(Failure::new(StatusCode::FORBIDDEN, "This works only in a demo."))
            }
            _ if access == Access::Visitors && self.is_kiosk(host) => Err(Failure::new(
                StatusCode::FORBIDDEN,
                "This kiosk has been switched off. Please ask at the desk.",
            )),
            _ if access == Access::Visitors => {
                Err(Failure::new(StatusCode::FORBIDDEN, "Please sign up at the desk."))
            }
            (false, true) => {
                Err(Failure::new(StatusCode::FORBIDDEN, "This account may not do that."))
            }
            (false, false) => Err(Failure::new(StatusCode::UNAUTHORIZED, "Please sign in.")),
        }
    }

    /// Whether the browser was made a kiosk, even if its pass is no longer good. In a demo one
    /// browser is everything.
    fn is_kiosk(&self, host: &Host) -> bool {
        !host.settings().demo && self.cookie(&cookie_name(Role::Kiosk)).is_some()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn cookie(&self, name: &str) -> Option<Token> {
        let headers =
            self.headers.get_all(header::COOKIE).into_iter().filter_map(|it| it.to_str().ok());
        let mut cookies =
            headers.flat_map(|it| it.split(';')).filter_map(|it| it.trim().split_once('='));
        cookies.find(|(found, _)| *found == name)?.1.to_owned().try_into().ok()
    }

    /// A proxy on this machine is believed when it says whom it is passing on.
    pub fn address(&self) -> IpAddr {
        let forwarded = self
            .header("x-forwarded-for")
            .and_then(|it| it.rsplit(',').next()?.trim().parse().ok());
        match forwarded.filter(|_| self.peer.is_loopback()).unwrap_or(self.peer) {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
            address => address,
        }
    }

    /// What links for this caller begin with.
    pub fn site(&self, host: &Host) -> String {
        let reached = || format!("http://{}", self.header("host").unwrap_or("localhost"));
        host.settings().public_url().map_or_else(reached, str::to_owned)
    }

    /// Whether the browser reached us over TLS, by way of a proxy.
    pub fn is_secure(&self, host: &Host) -> bool {
        let public = host.settings().public_url().and_then(|url| url.strip_prefix("https://"));
        self.header("x-forwarded-proto") == Some("https")
            || (public.is_some() && public == self.header("host"))
    }

    /// A script that is no browser sends neither header, and has no cookies but its own.
    fn is_cross_site(&self, host: &Host) -> bool {
        match (self.header("sec-fetch-site"), self.headers.get(header::ORIGIN)) {
            (Some(site), _) if !matches!(site, "same-origin" | "none") => true,
            (Some(_), _) | (None, None) => false,
            (None, Some(origin)) => {
                let origin = origin.to_str().unwrap_or_default();
                let is_ours =
                    origin.split_once("://").is_some_and(|(_, at)| Some(at) == self.header("host"));
                !is_ours && Some(origin) != host.settings().public_url()
            }
        }
    }
}

impl Caller {
    pub fn session(&self) -> Answer<&Session> {
        self.sessions
            .first()
            .ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, "Please sign in."))
    }

    pub fn player(&self) -> Answer<PlayerId> {
        self.player.ok_or_else(|| Failure::new(StatusCode::UNAUTHORIZED, "Please sign in."))
    }

    /// The edition in the first of the browser's languages that the town has.
    pub fn edition<'a>(&self, release: &'a Release) -> &'a Edition {
        let mut wishes = self
            .knock
            .header("accept-language")
            .unwrap_or_default()
            .split(',')
            .map(|it| it.split(';').next().unwrap_or_default().trim().to_lowercase());
        let has = |code: &str| release.editions().find(|it| it.language.as_str() == code);
        wishes
            .find_map(|wish| has(&wish).or_else(|| has(wish.split('-').next()?)))
            .unwrap_or(release)
    }

    /// Whoever stands at a kiosk next would have what it was signed in as.
    pub fn refuse_kiosk(&self, host: &Host) -> Answer<()> {
        match self.knock.is_kiosk(host) {
            true => Err(Failure::new(
                StatusCode::FORBIDDEN,
                "A kiosk signs no player in. Please use your own phone.",
            )),
            false => Ok(()),
        }
    }

    pub fn is(&self, role: Role) -> bool {
        self.sessions.iter().any(|session| session.account.role == role)
    }

    /// A line for the audit log.
    pub fn act(&self, host: &Host, did: impl Into<String>) -> Answer<Act> {
        Ok(Act::new(&self.session()?.account.name, did, host.now())?)
    }

    pub fn claimant(&self, host: &Host) -> Answer<Claimant<'_>> {
        let Session { token, account } = self.session()?;
        Ok(Claimant { session: token, name: &account.name, now: host.now() })
    }
}

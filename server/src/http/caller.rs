//! Who is asking, and whether they may.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{ConnectInfo, Request};
use axum::http::{HeaderMap, StatusCode, header};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::{Access, Role, Token, word_for};
use figurines_core::time::WallTime;
use figurines_core::town::{Edition, Release};
use fluent_langneg::{
    LanguageIdentifier, NegotiationStrategy, accepted_languages, negotiate_languages,
};
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};

use super::connections::Encrypted;
use super::error::{Answer, Failure};
use super::passes::{self, PassKind, Session};
use crate::clock::Clock;
use crate::db::{Act, Db};
use crate::secrets;
use crate::settings::Settings;

pub const PLAYER_COOKIE: &str = "figurines_player";

/// Each role has its own cookie, so that one browser can show all of the demo's pages.
pub fn cookie_name(role: Role) -> String {
    format!("figurines_{}", word_for(role))
}

#[derive(Clone)]
pub struct Caller {
    /// Those that may use the route, the most senior first.
    pub sessions: Vec<Session>,
    pub player: Option<PlayerId>,
    head: Arc<Head>,
}

/// What a request says of its sender.
struct Head {
    headers: HeaderMap,
    peer: IpAddr,
    /// It could change something, or it opens a WebSocket, which any site may try.
    is_weighty: bool,
    is_encrypted: bool,
    settings: Arc<Settings>,
    clock: Clock,
}

impl Caller {
    /// They are nobody until they are admitted.
    pub(super) fn of(request: &Request, settings: Arc<Settings>, clock: Clock) -> Self {
        let peer = request.extensions().get::<ConnectInfo<SocketAddr>>();
        let peer = peer.map_or(Ipv4Addr::UNSPECIFIED.into(), |it| it.ip().to_canonical());
        let headers = request.headers().clone();
        let is_weighty = !request.method().is_safe() || headers.contains_key(header::UPGRADE);
        let is_encrypted = request.extensions().get::<Encrypted>().is_some();
        let head = Head { headers, peer, is_weighty, is_encrypted, settings, clock };
        Self { sessions: Vec::new(), player: None, head: Arc::new(head) }
    }

    /// Who they are now, if they have this access.
    pub async fn admit(&self, db: &Db, access: Access) -> Answer<Self> {
        if self.head.is_weighty && self.is_cross_site() {
            return Err(Failure::forbidden("This request came from another site."));
        } else if access == Access::Public {
            return Ok(self.clone());
        }
        let mut sessions = Vec::new();
        for role in Role::ALL {
            let Some(token) = self.cookie(&cookie_name(role)) else { continue };
            let account = PassKind::session_of(role).account(db, &token, self.now()).await?;
            sessions.extend(account.map(|account| Session { token, account }));
        }
        let player = match self.cookie(PLAYER_COOKIE) {
            Some(token) => PassKind::Player.player(db, &token, self.now()).await?,
            None => None,
        };
        let is_signed_in = !sessions.is_empty();
        sessions.retain(|session| access.roles().contains(&session.account.role));
        let settings = &self.head.settings;
        let refuse = |why| Err(Failure::forbidden(why));
        match access {
            _ if !sessions.is_empty() => {}
            Access::Anyone => {}
            Access::Player if player.is_some() => {}
            Access::Demo | Access::Onlookers if settings.demo => {}
            Access::Demo => return refuse("This works only in a demo."),
            // A kiosk that has been shut out must not pass for a visitor's own phone.
            Access::Visitors if self.is_kiosk() => {
                return refuse("This kiosk has been switched off. Please ask at the desk.");
            }
            Access::Visitors if settings.sign_up.kiosk_only => {
                return refuse("Please sign up at the desk.");
            }
            Access::Visitors => {}
            _ if is_signed_in && access != Access::Player => {
                return refuse("This account may not do that.");
            }
            _ => return Err(not_signed_in()),
        }
        Ok(Self { sessions, player, head: self.head.clone() })
    }

    pub fn now(&self) -> WallTime {
        self.head.clock.now()
    }

    /// Whether they came by this server's own HTTPS.
    pub fn is_encrypted(&self) -> bool {
        self.head.is_encrypted
    }

    pub fn clock(&self) -> &Clock {
        &self.head.clock
    }

    pub fn session(&self) -> Answer<&Session> {
        self.sessions.first().ok_or_else(not_signed_in)
    }

    pub fn player(&self) -> Answer<PlayerId> {
        self.player.ok_or_else(not_signed_in)
    }

    pub fn is(&self, role: Role) -> bool {
        self.sessions.iter().any(|session| session.account.role == role)
    }

    /// A line for the audit log.
    pub fn act(&self, did: impl Into<String>) -> Answer<Act> {
        Ok(Act::new(&self.session()?.account.name, did, self.now())?)
    }

    /// Whoever stands at a kiosk next would have what it was signed in as.
    pub fn refuse_kiosk(&self) -> Answer<()> {
        let why = "A kiosk signs no player in. Please use your own phone.";
        if self.is_kiosk() { Err(Failure::forbidden(why)) } else { Ok(()) }
    }

    /// The edition in the first of the browser's languages that the town has.
    pub fn edition<'a>(&self, release: &'a Release) -> &'a Edition {
        let tag = |edition: &Edition| edition.language.as_str().parse::<LanguageIdentifier>().ok();
        let available = Vec::from_iter(release.editions().filter_map(tag));
        let wished = accepted_languages::parse(self.header("accept-language").unwrap_or_default());
        let best = negotiate_languages(&wished, &available, None, NegotiationStrategy::Matching);
        let Some(&best) = best.first() else { return release };
        release.editions().find(|it| tag(it).as_ref() == Some(best)).unwrap_or(release)
    }

    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.head.headers.get(name)?.to_str().ok()
    }

    pub fn has_bearer(&self, token: &str) -> bool {
        let given = self.head.headers.typed_get::<Authorization<Bearer>>();
        given.is_some_and(|given| secrets::is_same(given.token(), token))
    }

    /// What is changed in it goes back with an answer.
    pub fn cookies(&self) -> CookieJar {
        CookieJar::from_headers(&self.head.headers)
    }

    pub fn cookie(&self, name: &str) -> Option<Token> {
        self.cookies().get(name)?.value().to_owned().try_into().ok()
    }

    /// The cookie that holds a pass.
    pub fn cookie_for(&self, name: String, token: &Token, kind: PassKind) -> Cookie<'static> {
        // A proxy says whether the browser reached it over TLS.
        let public = self.head.settings.public_url().and_then(|url| url.strip_prefix("https://"));
        let is_secure = self.head.is_encrypted
            || self.header("x-forwarded-proto") == Some("https")
            || (public.is_some() && public == self.header("host"));
        let lasts = Duration::from(kind.lasts()).try_into().unwrap_or_default();
        let cookie = Cookie::build((name, token.as_str().to_owned())).path("/").max_age(lasts);
        cookie.http_only(true).same_site(SameSite::Lax).secure(is_secure).build()
    }

    /// Withdraws the pass in one of their cookies, and takes that out of `cookies`.
    pub async fn sign_out(&self, db: &Db, cookies: CookieJar, name: String) -> Result<CookieJar> {
        if let Some(token) = self.cookie(&name) {
            db.run(passes::withdraw(&token)).await?;
        }
        Ok(cookies.remove(Cookie::build(name).path("/")))
    }

    /// A proxy on this machine is believed when it says whom it is passing on.
    pub fn address(&self) -> IpAddr {
        let forwarded = self
            .header("x-forwarded-for")
            .and_then(|it| it.rsplit(',').next()?.trim().parse().ok());
        match forwarded.filter(|_| self.head.peer.is_loopback()).unwrap_or(self.head.peer) {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
            address => address,
        }
    }

    /// What links for this caller begin with.
    pub fn site(&self) -> String {
        let reached = || format!("http://{}", self.header("host").unwrap_or("localhost"));
        self.head.settings.public_url().map_or_else(reached, str::to_owned)
    }

    /// Whether the browser was made a kiosk, even if its pass is no longer good. In a demo one
    /// browser is everything.
    fn is_kiosk(&self) -> bool {
        !self.head.settings.demo && self.cookie(&cookie_name(Role::Kiosk)).is_some()
    }

    /// A script that is no browser sends neither header, and has no cookies but its own.
    fn is_cross_site(&self) -> bool {
        match (self.header("sec-fetch-site"), self.head.headers.get(header::ORIGIN)) {
            (Some(site), _) => !matches!(site, "same-origin" | "none"),
            (None, None) => false,
            (None, Some(origin)) => {
                let origin = origin.to_str().unwrap_or_default();
                let is_ours =
                    origin.split_once("://").is_some_and(|(_, at)| Some(at) == self.header("host"));
                !is_ours && Some(origin) != self.head.settings.public_url()
            }
        }
    }
}

fn not_signed_in() -> Failure {
    Failure::new(StatusCode::UNAUTHORIZED, "Please sign in.")
}

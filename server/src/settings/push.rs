//! Where notifications may be sent. A subscription's address comes from a browser, so it could be
//! anywhere, and the server must not be made to call there.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::Fault;

/// Those of Chrome, Chromium, Firefox, Safari and Edge. A dot stands for any name within.
const KNOWN: [&str; 5] = [
    "fcm.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
];

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Push {
    /// More push services, each like "https://push.example.org".
    pub services: Vec<String>,
}

impl Push {
    pub fn allows(&self, endpoint: &Url) -> bool {
        let is_known = |host: &str| {
            KNOWN
                .iter()
                .any(|&it| if it.starts_with('.') { host.ends_with(it) } else { host == it })
        };
        let is_usual = endpoint.scheme() == "https"
            && endpoint.port().is_none()
            && endpoint.domain().is_some_and(is_known);
        let mut added = self.services.iter().flat_map(|it| Url::parse(it));
        let has_no_credentials = endpoint.username().is_empty() && endpoint.password().is_none();
        has_no_credentials && (is_usual || added.any(|it| it.origin() == endpoint.origin()))
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let is_sound = |service: Url| {
            let is_local = matches!(service.host(), Some(Host::Ipv4(it)) if it.is_loopback());
            service.path() == "/"
                && (service.scheme() == "https" || (service.scheme() == "http" && is_local))
        };
        match self.services.iter().find(|it| !Url::parse(it).is_ok_and(is_sound)) {
            Some(wrong) => {
                let why = format!("write `{wrong}` like https://push.example.org, with no path");
                Err(Fault::new("push.services", why))
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_and_added_services_are_called() {
        let push = Push { services: vec!["https://push.example.org:8443".into()] };
        let allows = |endpoint| push.allows(&Url::parse(endpoint).unwrap());
        for good in [
            "https://fcm.googleapis.com/fcm/send/a",
            "https://FCM.googleapis.com:443/wp/a",
            "https://web.push.apple.com/a",
            "https://updates.push.services.mozilla.com/wpush/v2/a",
            "https://wns2-par02p.notify.windows.com/w/?token=a",
            "https://push.example.org:8443/a",
        ] {
            assert!(allows(good), "{good}");
        }
        for bad in [
            "http://fcm.googleapis.com/a",
            "https://fcm.googleapis.com:8443/a",
            "https://fcm.googleapis.com.example.org/a",
            "https://fcm.googleapis.com@example.org/a",
            "https://user@fcm.googleapis.com/a",
            "https://notpush.apple.com/a",
            "https://push.example.org/a",
            "https://127.0.0.1/a",
            "data:text/plain,a",
        ] {
            assert!(!allows(bad), "{bad}");
        }
    }

    #[test]
    fn an_added_service_needs_tls_unless_it_is_on_this_machine() {
        let check = |service: &str| Push { services: vec![service.into()] }.check().is_ok();
        assert!(check("https://push.example.org") && check("http://127.0.0.1:9000"));
        assert!(!check("http://push.example.org") && !check("push.example.org"));
        assert!(!check("https://push.example.org/path"));
    }
}

//! Whether the account and its number can stage a run.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use url::form_urlencoded::byte_serialize;

use super::Twilio;

const SERVICES_URL: &str = "https://messaging.twilio.com";

#[derive(Deserialize)]
struct Account {
    r#type: Option<String>,
    status: Option<String>,
}

#[derive(Deserialize)]
struct Numbers {
    #[serde(alias = "short_codes")]
    incoming_phone_numbers: Vec<Number>,
}

#[derive(Deserialize)]
struct Number {
    #[serde(alias = "short_code")]
    phone_number: String,
    sms_url: Option<String>,
    sms_method: Option<String>,
    sms_application_sid: Option<String>,
}

#[derive(Deserialize)]
struct Service {
    use_inbound_webhook_on_number: Option<bool>,
    inbound_request_url: Option<String>,
    inbound_method: Option<String>,
}

impl Twilio {
    pub(super) fn check_account(&self) -> Result<()> {
        let Account { r#type: kind, status } = self.0.fetch(&self.account(".json"))?;
        let status = status.unwrap_or("active".into());
        ensure!(status == "active", "the account is {status}");
        ensure!(
            kind.as_deref() != Some("Trial"),
            "this is a trial account, which texts only numbers that you have verified; upgrade it at Twilio"
        );
        Ok(())
    }

    pub(super) fn check_number(&self) -> Result<()> {
        let from = self.0.from();
        let list = if from.starts_with('+') {
            "IncomingPhoneNumbers.json?PhoneNumber"
        } else {
            "SMS/ShortCodes.json?ShortCode"
        };
        let url = self
            .account(&format!("/{list}={}", String::from_iter(byte_serialize(from.as_bytes()))));
        let numbers: Numbers =
            self.0.fetch(&url).context("the account's numbers cannot be read")?;
        let number = numbers.incoming_phone_numbers.into_iter().find(|it| it.phone_number == from);
        let number = number.context("`from` is not one of this account's numbers")?;
        if let Some(sid) = &self.0.settings.messaging_service_sid {
            let service =
                self.0.fetch(&self.0.url(SERVICES_URL, &format!("/v1/Services/{}", sid.trim())));
            let service: Service = service.context("the Messaging Service cannot be read")?;
            if service.use_inbound_webhook_on_number != Some(true) {
                let Service { inbound_request_url: url, inbound_method: method, .. } = service;
                return self.check_address("the Messaging Service", url, method);
            }
        }
        ensure!(
            number.sms_application_sid.is_none_or(|it| it.is_empty()),
            "the number hands its texts to a TwiML app; give it this server's webhook address instead"
        );
        self.check_address("the number", number.sms_url, number.sms_method)
    }

    fn check_address(
        &self,
        whose: &str,
        url: Option<String>,
        method: Option<String>,
    ) -> Result<()> {
        let url = url.unwrap_or_default();
        ensure!(
            !url.is_empty(),
            "{whose} has none, so no text would come in; give it this server's webhook address"
        );
        ensure!(
            url.split(['#', '?']).next() == Some(&format!("{}/sms/twilio", self.0.public_url)),
            "{whose} sends its texts somewhere else; give it this server's webhook address"
        );
        let is_posted = method.is_none_or(|it| it == "POST");
        ensure!(is_posted, "{whose} calls with GET; set it to HTTP POST");
        Ok(())
    }
}

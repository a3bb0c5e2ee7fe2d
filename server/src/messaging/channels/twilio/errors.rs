//! What Twilio's codes mean. Any of them may come in an answer or in a report.

use crate::messaging::channels::SendResult;

const UNKNOWN: u64 = 30008;

pub fn of_status(status: &str, code: Option<u64>) -> SendResult {
    match status {
        "delivered" | "read" => SendResult::Delivered,
        "canceled" => SendResult::Refused("it was cancelled at Twilio".into()),
        "failed" | "undelivered" => meaning(code.unwrap_or(UNKNOWN)),
        _ => SendResult::Accepted,
    }
}

pub fn meaning(code: u64) -> SendResult {
    use SendResult::{Barred, Later, Misconfigured, Missed, Refused};
    let (outcome, why): (fn(String) -> SendResult, _) = match code {
        21610 => return SendResult::OptedOut,
        20003 | 20404 => (Misconfigured, "it refuses the `account_sid` and `auth_token`"),
        10001 | 20005 | 20403 | 30002 | 30033 | 30037 => {
            (Misconfigured, "the account is suspended, or may not send")
        }
        30023 | 63038 => (Misconfigured, "the account has sent all that it may in a day"),
        30022 => (Misconfigured, "the number is sending faster than its registration allows"),
        21212 | 21659 | 21660 => {
            (Misconfigured, "`from` is not a number that this account can text from")
        }
        21701 | 21704 => (Misconfigured, "the Messaging Service is not there, or has no number"),
        30032 | 30034 => (Misconfigured, "the number has not been verified or registered"),
        21606 | 21612 | 21703 => (Barred, "`from` cannot text that number"),
        21408 => (Barred, "the account may not text that country"),
        21608 => (Barred, "a trial account can only text numbers that it has verified"),
        14107 | 20429 | 21611 | 30001 => (Later, "it is busy"),
        30036 => (Later, "it waited too long in Twilio's queue"),
        21211 | 21614 | 30006 => (Refused, "not a mobile number"),
        30003 => (Missed, "the phone cannot be reached"),
        UNKNOWN => (Missed, "the carrier lost it"),
        30005 => (Refused, "the carrier does not know the number"),
        30004 | 30007 => (Refused, "the carrier blocked it"),
        // It may be the whole account's, so staff must hear of it.
        _ => (Barred, "look this code up at Twilio"),
    };
    outcome(format!("{why} (Twilio {code})"))
}

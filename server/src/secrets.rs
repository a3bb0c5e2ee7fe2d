//! Random numbers, tokens and passwords.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use argon2::password_hash::SaltString;
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use figurines_core::protocol::Token;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

/// Each hash takes 19 MB and a core, so a crowd of sign-ins has to queue.
static HASHING: Semaphore = Semaphore::const_new(1);
/// Checked in place of an account that isn't there, so that both take as long.
static DECOY: LazyLock<String> = LazyLock::new(|| argon2("").unwrap_or_default());

pub fn random_seed() -> Result<u64> {
    getrandom::u64().map_err(|error| anyhow!("the system gives no random numbers: {error}"))
}

pub fn token() -> Result<Token> {
    Ok(Token::from_bits(u128::from(random_seed()?) << 64 | u128::from(random_seed()?)))
}

/// A short code of digits that does not start with 0, as people leave that out.
pub fn code(digits: u32) -> Result<String> {
    let least = 10_u64.pow(digits - 1);
    Ok((least + random_seed()? % (9 * least)).to_string())
}

/// A token is random through and through, so a quick hash is enough.
pub fn hash(token: &Token) -> String {
    digest(token.as_str())
}

pub fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// Comparing digests tells an attacker nothing by the time that it takes.
pub fn is_same(given: &str, right: &str) -> bool {
    digest(given) == digest(right)
}

pub async fn hash_password(password: String) -> Result<String> {
    let _turn = HASHING.acquire().await?;
    tokio::task::spawn_blocking(move || argon2(&password)).await?
}

pub async fn is_password(typed: String, hash: Option<String>) -> Result<bool> {
    let _turn = HASHING.acquire().await?;
    let check = move || {
        let stored = PasswordHash::new(hash.as_ref().unwrap_or(&DECOY));
        stored.is_ok_and(|stored| {
            Argon2::default().verify_password(typed.as_bytes(), &stored).is_ok()
        }) && hash.is_some()
    };
    Ok(tokio::task::spawn_blocking(check).await?)
}

fn argon2(password: &str) -> Result<String> {
    let salt = token()?;
    let hash = SaltString::encode_b64(salt.as_str().as_bytes()).and_then(|salt| {
        Ok(Argon2::default().hash_password(password.as_bytes(), &salt)?.to_string())
    });
    hash.map_err(|error| anyhow!("cannot hash a password: {error}"))
}

/// Makes an empty file that only its owner can read, unless there is one. Any failure is left for
/// whoever then writes it to report.
pub fn make_private(path: &std::path::Path) {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    _ = options.write(true).create_new(true).open(path);
}

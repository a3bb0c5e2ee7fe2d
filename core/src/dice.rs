//! Randomness that is the same on every platform, and can be stored.

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::time::Span;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// From 0 up to, but not including, `bound`.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len() as u32) as usize)
    }

    pub fn shuffle<T>(&mut self, all: &mut [T]) {
        (1..all.len()).for_each(|at| all.swap(at, self.below(at as u32 + 1) as usize));
    }

    pub fn weighted<T: Copy>(&mut self, choices: &[(T, u32)]) -> Option<T> {
        let mut roll = self.below(choices.iter().map(|(_, weight)| weight).sum());
        choices.iter().find_map(|&(choice, weight)| {
            let is_hit = roll < weight;
            roll = roll.saturating_sub(weight);
            is_hit.then_some(choice)
        })
    }

    pub fn between(&mut self, [least, most]: [Span; 2]) -> Span {
        let spread = (most.millis() - least.millis()).clamp(0, i64::from(u32::MAX - 1)) as u32;
        least + Span::from_millis(self.below(spread + 1).into())
    }
}

/// FNV-1a. The standard library's hashers may change between releases, and these values are stored.
#[derive(Debug, Clone, Copy)]
pub struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Fingerprint {
    pub fn number(self, number: impl Into<u64>) -> Self {
        self.bytes(&number.into().to_le_bytes())
    }

    pub fn text(self, text: impl AsRef<str>) -> Self {
        self.bytes(text.as_ref().as_bytes()).bytes(&[0xff])
    }

    pub fn value(self) -> u64 {
        self.0
    }

    fn bytes(self, bytes: &[u8]) -> Self {
        let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(bytes.iter().fold(self.0, mix))
    }
}

//! Staff and displays: inviting them, signing them in, and what they have done.

mod manager;
mod queries;
mod sessions;

use figurines_core::ids::AccountId;
use figurines_core::protocol::accounts::{
    Account, AuditLine, Disable, GetAccounts, GetAudit, Invite, Link, Reset, Standing,
};
use figurines_core::time::WallTime;
pub use manager::{Invitation, Manager};
pub use queries::{add, all, named};

use crate::db::{Db, audit};
use crate::http::{Answer, Api, Caller, Failure, markup};

const LINES_A_PAGE: u32 = 50;

pub fn routes(api: &mut Api) {
    api.call(list).call(invite).call(reset).call(disable).call(audit);
    sessions::routes(api);
}

async fn list(db: Db, _: GetAccounts) -> Answer<Vec<Account>> {
    Ok(all(&db).await?)
}

async fn invite(db: Db, caller: Caller, Invite { name, role }: Invite) -> Answer<Link> {
    link(&caller, manager(&db, &caller)?.invite(&name, role).await??)
}

async fn reset(db: Db, caller: Caller, Reset { account }: Reset) -> Answer<Link> {
    let manager = manager(&db, &caller)?;
    let account = find(&db, account).await?;
    // Whoever has the command line can always reset, but the console must not lock its last door.
    manager.spare_the_last_admin(&account).await??;
    link(&caller, manager.reset(account).await?)
}

async fn disable(db: Db, caller: Caller, Disable { account, disabled }: Disable) -> Answer<()> {
    let account = find(&db, account).await?;
    if disabled == (account.standing == Standing::Disabled) {
        let state = if disabled { "disabled" } else { "enabled" };
        return Err(Failure::conflict(format!("{} is {state} already", account.name)));
    }
    Ok(manager(&db, &caller)?.set_disabled(&account, disabled).await??)
}

async fn audit(db: Db, GetAudit { before }: GetAudit) -> Answer<Vec<AuditLine>> {
    Ok(audit::lines(&db, before.unwrap_or(WallTime(i64::MAX)), LINES_A_PAGE).await?)
}

fn manager<'a>(db: &'a Db, caller: &'a Caller) -> Answer<Manager<'a>> {
    Ok(Manager { db, name: &caller.session()?.account.name, now: caller.now() })
}

async fn find(db: &Db, id: AccountId) -> Answer<Account> {
    let found = all(db).await?.into_iter().find(|account| account.id == id);
    found.ok_or_else(|| Failure::not_found("There is no such account."))
}

fn link(caller: &Caller, Invitation { account, path }: Invitation) -> Answer<Link> {
    let url = caller.site() + &path;
    Ok(Link { account, qr: markup::qr_code(&url)?, url })
}

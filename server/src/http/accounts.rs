//! Managing staff and displays.

use figurines_core::api::TownView;
use figurines_core::api::accounts::{
    Account, AuditLine, Disable, GetAccounts, GetAudit, GetVenue, Invite, Link, Reset, Venue,
};
use figurines_core::ids::AccountId;

use super::{Answer, Api, Caller, Failure};
use crate::accounts::Manager;
use crate::host::Host;
use crate::markup;

pub fn routes(api: &mut Api) {
    api.call(venue).call(list).call(invite).call(reset).call(disable).call(audit);
}

async fn venue(host: Host, _: Caller, _: GetVenue) -> Answer<Venue> {
    let (outline, settings) = (host.outline(), host.settings());
    // The demo stands for a run on the town's usual schedule.
    let schedule = settings.schedule.clone().filter(|_| !settings.demo);
    Ok(Venue {
        town: TownView::of(&outline.release),
        zone: outline.calendar.zone().clone(),
        tariff: settings.tariff(),
        sending: settings.sending(),
        schedule,
    })
}

async fn list(host: Host, _: Caller, _: GetAccounts) -> Answer<Vec<Account>> {
    Ok(host.store().accounts().await?)
}

async fn invite(host: Host, caller: Caller, Invite { name, role }: Invite) -> Answer<Link> {
    link(&host, &caller, manager(&host, &caller)?.invite(&name, role).await?)
}

async fn reset(host: Host, caller: Caller, Reset { account }: Reset) -> Answer<Link> {
    let (manager, account) = (manager(&host, &caller)?, find(&host, account).await?);
    // Whoever has the command line can always reset, but the console must not lock its last door.
    manager.spare_the_last_admin(&account).await?;
    link(&host, &caller, manager.reset(account).await?)
}

async fn disable(host: Host, caller: Caller, Disable { account, disabled }: Disable) -> Answer<()> {
    Ok(manager(&host, &caller)?.set_disabled(&find(&host, account).await?, disabled).await?)
}

async fn audit(host: Host, _: Caller, GetAudit { before }: GetAudit) -> Answer<Vec<AuditLine>> {
    Ok(host.store().audit(before).await?)
}

fn manager<'a>(host: &'a Host, caller: &'a Caller) -> Answer<Manager<'a>> {
    Ok(Manager { store: host.store(), name: &caller.session()?.account.name, now: host.now() })
}

async fn find(host: &Host, id: AccountId) -> Answer<Account> {
    let found = host.store().accounts().await?.into_iter().find(|account| account.id == id);
    found.ok_or_else(|| Failure::not_found("There is no such account."))
}

fn link(host: &Host, caller: &Caller, (account, path): (Account, String)) -> Answer<Link> {
    let url = caller.knock.site(host) + &path;
    Ok(Link { account, qr: markup::qr_code(&url)?, url })
}

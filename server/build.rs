//! Gathers what the browser needs into `OUT_DIR/pages`, for the binary to embed.
//!
//! The WebAssembly bundles are built for a release, or when `FIGURINES_BUNDLES` is set. Leaving
//! them out otherwise keeps `cargo test` and `cargo clippy` quick, and lets them run without the
//! WebAssembly target.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const WORKER: &str = "figurines-worker";
const BOARD: &str = "figurines-board";
/// The binaries of `web-app` that have one page each, and the one that has them all.
const PAGES: [&str; 8] =
    ["account", "app", "handset", "join", "play", "spectate", "staff", "studio"];
/// Those of the player's site, which gets them in one request.
const SITE_STYLES: [&str; 7] = ["tokens", "base", "forms", "map", "story", "charts", "play"];
const ALL_PAGES: &str = "all";

struct Bundle {
    name: &'static str,
    package: &'static str,
    binary: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Build {
    Demo,
    Dev,
    Release,
}

impl Build {
    fn bundles(self) -> Vec<Bundle> {
        let pages = if self == Self::Demo { &[ALL_PAGES][..] } else { &PAGES };
        let pages =
            pages.iter().map(|&name| Bundle { name, package: "figurines-web", binary: name });
        let others = [("board", BOARD), ("jobs", WORKER)];
        pages
            .chain(others.map(|(name, package)| Bundle { name, package, binary: package }))
            .collect()
    }

    fn profile(self, bundle: &Bundle) -> &'static str {
        match self {
            Self::Demo => "demo",
            Self::Dev => "pages-dev",
            Self::Release if bundle.package == WORKER => "worker",
            Self::Release => "pages",
        }
    }
}

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let pages = out.join("pages");
    _ = fs::remove_dir_all(&pages);
    println!("cargo::rerun-if-changed=../content");
    println!("cargo::rerun-if-env-changed=FIGURINES_BUNDLES");
    println!("cargo::rustc-check-cfg=cfg(bundles)");
    if env::var_os("CARGO_CFG_FUZZING").is_some() {
        // Cargo links the binary for the tests, but only they have libFuzzer. No fuzz target runs it.
        println!("cargo::rustc-link-arg-bins=-Wl,--unresolved-symbols=ignore-all");
    }

    for folder in ["../style", "../web-app/page", "../board-wasm/page"] {
        println!("cargo::rerun-if-changed={folder}");
        copy(Path::new(folder), &pages)?;
    }
    let styles =
        SITE_STYLES.iter().map(|name| fs::read_to_string(pages.join(name).with_extension("css")));
    fs::write(pages.join("site.css"), styles.collect::<Result<String, _>>()?)?;
    // OUT_DIR is TARGET_DIR/PROFILE/build/PACKAGE/out, and the outer cargo has PROFILE locked.
    let profile_dir = out.ancestors().nth(3).context("OUT_DIR is not in a target folder")?;
    let build = match env::var("PROFILE")?.as_str() {
        "release" => Build::Release,
        _ if profile_dir.ends_with("demo") => Build::Demo,
        _ => Build::Dev,
    };
    if build == Build::Release || env::var_os("FIGURINES_BUNDLES").is_some() {
        bundle(build, &profile_dir.with_file_name("pages"), &pages)?;
        println!("cargo::rustc-cfg=bundles");
    }
    minify(&pages)?;
    if build == Build::Release {
        compress(&pages)?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let entry = entry?;
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn bundle(build: Build, target_dir: &Path, pages: &Path) -> Result<()> {
    for source in
        ["../core/src", "../live", "../web-app", "../board-wasm", "../worker", "../Cargo.lock"]
    {
        println!("cargo::rerun-if-changed={source}");
    }
    let bundles = build.bundles();
    for alike in bundles.chunk_by(|a, b| build.profile(a) == build.profile(b)) {
        let status = Command::new(env::var("CARGO")?)
            .args(["build", "--locked", "--target", TARGET])
            .args(["--profile", build.profile(&alike[0]), "--target-dir"])
            .arg(target_dir)
            .args(alike.iter().flat_map(|it| ["--package", it.package, "--bin", it.binary]))
            .current_dir("..")
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()?;
        ensure!(
            status.success(),
            "the browser bundles did not build; they need `rustup target add {TARGET}`"
        );
    }
    if build == Build::Demo {
        let redirect = format!("export {{ default }} from './{ALL_PAGES}.js';");
        PAGES
            .iter()
            .try_for_each(|name| fs::write(pages.join(name).with_extension("js"), &redirect))?;
    }
    std::thread::scope(|scope| {
        let bindings = Vec::from_iter(bundles.iter().map(|it @ Bundle { name, binary, .. }| {
            let built = target_dir.join(TARGET).join(build.profile(it));
            let module = built.join(binary).with_extension("wasm");
            let bound = built.join("bound").join(name);
            scope.spawn(move || bind(name, &module, &bound, build).map(|()| bound))
        }));
        bindings
            .into_iter()
            .try_for_each(|binding| copy(&binding.join().expect("binding panicked")?, pages))
    })
}

/// Binding is slow, so it is done again only for a module that has changed.
fn bind(name: &str, module: &Path, into: &Path, build: Build) -> Result<()> {
    let modified = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
    if modified(&into.join(name).with_extension("js")) < modified(module) {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).out_name(name).web(true)?.omit_default_module_path(false);
        bindgen.remove_name_section(build != Build::Dev).demangle(build == Build::Dev);
        bindgen.typescript(false).generate(into)?;
    }
    Ok(())
}

/// In every build, so that the tests run the scripts as they are released.
fn minify(pages: &Path) -> Result<()> {
    for entry in fs::read_dir(pages)? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "js") {
            let script = fs::read_to_string(&path)?;
            let minified = minifier::js::minify(&script).map_err(anyhow::Error::msg)?;
            fs::write(&path, minified.to_string())?;
        }
    }
    Ok(())
}

/// Puts `NAME.br` and `NAME.gz` beside each file. Browsers take Brotli only over TLS or on loopback.
fn compress(pages: &Path) -> Result<()> {
    let files = fs::read_dir(pages)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let squeeze = |path: &PathBuf| -> Result<()> {
        let bytes = fs::read(path)?;
        let beside = |ending| fs::File::create(path.with_added_extension(ending));
        brotli::BrotliCompress(&mut &bytes[..], &mut beside("br")?, &Default::default())?;
        let mut gzip = flate2::write::GzEncoder::new(beside("gz")?, flate2::Compression::best());
        std::io::Write::write_all(&mut gzip, &bytes)?;
        Ok(gzip.try_finish()?)
    };
    std::thread::scope(|scope| {
        let jobs = Vec::from_iter(
            files.iter().filter(|it| it.is_file()).map(|path| scope.spawn(|| squeeze(path))),
        );
        jobs.into_iter().try_for_each(|job| job.join().expect("compressing panicked"))
    })
}

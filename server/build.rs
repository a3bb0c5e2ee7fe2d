//! Gathers what the browser needs into `OUT_DIR/pages`, for the binary to embed.
//!
//! The WebAssembly bundles are built for a release, or when `FIGURINES_BUNDLES` is set. Leaving
//! them out otherwise keeps `cargo test` and `cargo clippy` quick, and lets them run without the
//! WebAssembly target.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const PAGES: [&str; 2] = ["figurines-web", "figurines-board"];
const WORKER: &str = "figurines-worker";
/// Each bundle's name, and the binary that it is made from.
const BUNDLES: [(&str, &str); 8] = [
    ("app", "app"),
    ("join", "join"),
    ("play", "play"),
    ("spectate", "spectate"),
    ("staff", "staff"),
    ("studio", "studio"),
    ("board", "figurines-board"),
    ("workshop", WORKER),
];

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let pages = out.join("pages");
    _ = fs::remove_dir_all(&pages);
    println!("cargo::rerun-if-changed=../content");
    println!("cargo::rerun-if-env-changed=FIGURINES_BUNDLES");
    println!("cargo::rustc-check-cfg=cfg(bundles)");

    let mut tag = DefaultHasher::new();
    for folder in ["../style", "../web-app/page", "../board-wasm/page"] {
        println!("cargo::rerun-if-changed={folder}");
        copy(Path::new(folder), &pages, &mut tag)?;
    }
    let is_release = env::var("PROFILE")? == "release";
    if is_release || env::var_os("FIGURINES_BUNDLES").is_some() {
        // OUT_DIR is TARGET_DIR/PROFILE/build/PACKAGE/out, and the outer cargo has PROFILE locked.
        let target_dir = out.ancestors().nth(4).unwrap_or(&out).join("pages");
        bundle(is_release, &target_dir, &pages, &mut tag)?;
        println!("cargo::rustc-cfg=bundles");
    }
    if is_release {
        compress(&pages)?;
    }
    println!("cargo::rustc-env=FIGURINES_PAGES_TAG={:x}", tag.finish());
    Ok(())
}

fn copy(from: &Path, to: &Path, tag: &mut DefaultHasher) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let entry = entry?;
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()), tag)?;
        } else {
            let bytes = fs::read(entry.path())?;
            tag.write(&bytes);
            fs::write(to.join(entry.file_name()), bytes)?;
        }
    }
    Ok(())
}

fn bundle(
    is_release: bool,
    target_dir: &Path,
    pages: &Path,
    tag: &mut DefaultHasher,
) -> Result<()> {
    for source in
        ["../core/src", "../live", "../web-app", "../board-wasm", "../worker", "../Cargo.lock"]
    {
        println!("cargo::rerun-if-changed={source}");
    }
    let profile = |binary| match (is_release, binary) {
        (false, _) => "pages-dev",
        (true, WORKER) => "worker",
        (true, _) => "pages",
    };
    let builds = if is_release {
        vec![PAGES.to_vec(), vec![WORKER]]
    } else {
        vec![[&PAGES[..], &[WORKER]].concat()]
    };
    for packages in builds {
        let status = Command::new(env::var("CARGO")?)
            .args([
                "build",
                "--locked",
                "--target",
                TARGET,
                "--profile",
                profile(packages[0]),
                "--target-dir",
            ])
            .arg(target_dir)
            .args(packages.iter().flat_map(|package| ["--package", package]))
            .current_dir("..")
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()?;
        ensure!(
            status.success(),
            "the browser bundles did not build; they need `rustup target add {TARGET}`"
        );
    }
    std::thread::scope(|scope| {
        let bindings = BUNDLES.map(|(name, binary)| {
            let built = target_dir.join(TARGET).join(profile(binary));
            let (module, bound) =
                (built.join(binary).with_extension("wasm"), built.join("bound").join(name));
            scope.spawn(move || bind(name, &module, &bound, is_release).map(|()| bound))
        });
        bindings
            .into_iter()
            .try_for_each(|binding| copy(&binding.join().expect("binding panicked")?, pages, tag))
    })
}

/// Binding is slow, so it is done again only for a module that has changed.
fn bind(name: &str, module: &Path, into: &Path, is_release: bool) -> Result<()> {
    let modified = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
    if modified(&into.join(name).with_extension("js")) < modified(module) {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).out_name(name).web(true)?.omit_default_module_path(false);
        bindgen.typescript(false).remove_name_section(is_release).generate(into)?;
    }
    Ok(())
}

/// Puts `NAME.br` and `NAME.gz` beside each file. Browsers take Brotli only over TLS or on loopback.
fn compress(pages: &Path) -> Result<()> {
    let files = fs::read_dir(pages)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let squeeze = |path: &PathBuf| -> Result<()> {
        let (bytes, beside) =
            (fs::read(path)?, |ending| fs::File::create(path.with_added_extension(ending)));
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

/// It is 3 kB lighter on the wire than the standard one.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    figurines_web::ui::mount(figurines_web::pages::play::texts::page);
}

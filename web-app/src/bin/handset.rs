fn main() {
    figurines_web::ui::mount(figurines_web::pages::handset::page);
}

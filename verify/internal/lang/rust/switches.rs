
#[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
mod _proofmarkSUFFIX {
    extern crate std;
    use self::std::io::Write;
    use self::std::prelude::v1::*;

    std::thread_local! {
        static LISTED: Vec<usize> = std::fs::read_to_string("@PROOFMARK_SWITCHES@/on")
            .map(|listed| listed.split_whitespace().filter_map(|word| word.parse().ok()).collect())
            .unwrap_or_default();
        static PASSED: std::cell::RefCell<[bool; COUNT]> = std::cell::RefCell::new([false; COUNT]);
    }

    pub fn same<T>(value: T) -> T {
        value
    }

    pub fn on(number: usize) -> bool {
        LISTED.try_with(|listed| {
            if listed.is_empty() && PASSED.try_with(|passed| !std::mem::replace(&mut passed.borrow_mut()[number - FIRST], true)).unwrap_or(false) {
                log(number);
            }
            listed.contains(&number)
        }).unwrap_or(false)
    }

    // A test runs in a thread of its name, in a program that lies in "deps". A doctest's program is "rust_out".
    fn log(number: usize) {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("").split("::case_").next().unwrap_or("").rsplit("::").next().unwrap_or("");
        let program = std::env::current_exe().unwrap_or_default();
        let is_runner = program.ends_with("rust_out") || program.parent().map_or(false, |folder| folder.ends_with("deps"));
        let line = std::format!("\x1f{}\t{}\t::{}\n", number, if is_runner { "" } else { program.to_str().unwrap_or("") }, test);
        if let Ok(mut log) = std::fs::OpenOptions::new().append(true).open("@PROOFMARK_SWITCHES@/reach") {
            let _ = log.write_all(line.as_bytes());
        }
    }
}

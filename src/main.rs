//! The `skillctl` binary.

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    grow_heaps_in_large_steps();
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    use_built_in_lookups();
    skillctl::cli::main()
}

/// By default glibc grows a thread's heap page by page, with a system call for each.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn grow_heaps_in_large_steps() {
    use std::ffi::c_int;
    const M_TOP_PAD: c_int = -2;
    unsafe extern "C" {
        fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    // SAFETY: No other thread runs yet.
    unsafe { mallopt(M_TOP_PAD, 4 * 1024 * 1024) };
}

/// A static glibc would load the system's own lookup modules, which crash if their version differs.
#[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
fn use_built_in_lookups() {
    use std::ffi::{c_char, c_int};
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        // SAFETY: Both are static C strings, and no other thread runs yet.
        unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
    }
}

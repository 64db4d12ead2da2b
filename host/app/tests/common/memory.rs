//! The memory of the test's own process.

/// What is in use. glibc keeps over 100 MiB that has been freed, for as long as it pleases, unless it is asked for it.
pub(crate) fn resident_kibibytes() -> usize {
    #[cfg(target_env = "gnu")]
    {
        #[expect(unsafe_code, reason = "only the C library can return its free memory")]
        // SAFETY: this is glibc's signature, and it takes any size from any thread.
        unsafe extern "C" {
            safe fn malloc_trim(kept: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    temblor_text::number::int(status.split_once("VmRSS:").unwrap().1) as usize
}

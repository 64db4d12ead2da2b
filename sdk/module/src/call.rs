//! The one door to the host, and how Rust values become its argument words.

use std::marker::PhantomData;

use bytemuck::Pod;
use temblor_abi::syscall::Syscall;
use temblor_abi::{
    ClientId, Contents, CvarFlags, EntityId, Key, KeyCatcher, ModelId, ModuleKind, ShaderId, SoundChannel, SoundId,
};
use temblor_text::{BString, until_nul};

/// Marks one kind of module, so that a [`Host`] offers only the calls that this kind has.
pub trait Side: 'static {
    /// The kind.
    const KIND: ModuleKind;
}

/// A module that draws, plays sounds and takes keys: cgame or ui.
pub trait ClientSide: Side {}

/// The engine, as a module sees it. Each kind of module has an alias, such as [`crate::game::Host`].
pub struct Host<S>(PhantomData<S>);

impl<S> Copy for Host<S> {}

impl<S> Clone for Host<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Side> Host<S> {
    pub(crate) const NEW: Self = Self(PhantomData);

    #[inline(always)]
    pub(crate) fn invoke(&self, call: impl Into<Syscall>, words: &[i32]) -> i32 {
        enter_host(call.into().number(S::KIND).expect("a syscall that this kind of module has"), words)
    }
}

#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "the import")]
fn enter_host(number: i32, words: &[i32]) -> i32 {
    #[link(wasm_import_module = "env")]
    unsafe extern "C" {
        fn syscall(number: i32, words: *const i32) -> i32;
    }
    // SAFETY: the host writes only through words made from `&mut` to plain data, within the sizes that this crate
    // passes beside them, and into the arrays of `Entities`, whose methods borrow it accordingly.
    unsafe { syscall(number, words.as_ptr()) }
}

// Natively the import's name would link to the C library's `syscall`.
#[cfg(not(target_arch = "wasm32"))]
fn enter_host(number: i32, _words: &[i32]) -> i32 {
    panic!("syscall {number} has no host outside the sandbox")
}

/// Makes a syscall. Temporaries among the arguments live until it returns.
macro_rules! call {
    ($host:expr, $call:expr $(, $argument:expr)* $(,)?) => {
        $host.invoke($call, &[$($crate::call::Word::word($argument)),*])
    };
}
pub(crate) use call;

/// A syscall's argument.
pub(crate) trait Word {
    fn word(self) -> i32;
}

macro_rules! words {
    ($($($kind:ty),* => |$value:ident| $word:expr;)*) => {$($(
        impl Word for $kind {
            fn word(self) -> i32 {
                let $value = self;
                $word
            }
        }
    )*)*};
}

words! {
    i32 => |value| value;
    bool, u8 => |value| i32::from(value);
    usize => |value| value as i32;
    f32 => |value| value.to_bits().cast_signed();
    ClientId => |client| client.number();
    Key => |key| key.code();
    temblor_abi::ServerList => |list| list as i32;
    EntityId, ModelId, ShaderId, SoundId, SoundChannel => |id| id.0;
    Contents, CvarFlags, KeyCatcher => |flags| flags.bits().cast_signed();
    &Text => |text| text.0.as_slice().word();
}

impl<T: Pod> Word for &T {
    fn word(self) -> i32 {
        std::slice::from_ref(self).word()
    }
}

impl<T: Pod> Word for &mut T {
    fn word(self) -> i32 {
        std::slice::from_mut(self).word()
    }
}

impl<T: Pod> Word for &[T] {
    fn word(self) -> i32 {
        self.as_ptr().expose_provenance().word()
    }
}

impl<T: Pod> Word for &mut [T] {
    fn word(self) -> i32 {
        self.as_mut_ptr().expose_provenance().word()
    }
}

impl<T: Word> Word for Option<T> {
    fn word(self) -> i32 {
        self.map_or(0, Word::word)
    }
}

/// A NUL-terminated copy of some text.
#[derive(Default)]
pub(crate) struct Text(Vec<u8>);

impl Text {
    pub(crate) fn new(text: impl AsRef<[u8]>) -> Self {
        Self([text.as_ref(), b"\0"].concat())
    }
}

/// The string that `fill` has the host write into a buffer, given with its size.
pub(crate) fn fetch_text<const SIZE: usize>(fill: impl FnOnce(&mut [u8], usize) -> i32) -> BString {
    let mut buffer = [0; SIZE];
    fill(&mut buffer, SIZE);
    until_nul(&buffer).into()
}

/// The struct that `fill` has the host write.
pub(crate) fn fetch<T: Pod>(fill: impl FnOnce(&mut T) -> i32) -> T {
    let mut value = T::zeroed();
    fill(&mut value);
    value
}

/// The struct that `fill` has the host write, unless the host answers 0.
pub(crate) fn try_fetch<T: Pod>(fill: impl FnOnce(&mut T) -> i32) -> Option<T> {
    let mut value = T::zeroed();
    (fill(&mut value) != 0).then_some(value)
}

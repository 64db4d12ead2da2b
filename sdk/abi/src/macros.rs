//! The shapes in which the ABI's numbers and structs become types.

/// A set of bits that is plain data.
macro_rules! flags {
    ($(#[$doc:meta])* $name:ident { $($flag:ident = $bits:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(transparent)]
        pub struct $name(u32);

        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "{}(", stringify!($name))?;
                bitflags::parser::to_writer(self, &mut *formatter)?;
                write!(formatter, ")")
            }
        }

        bitflags::bitflags! {
            impl $name: u32 {
                $(#[doc = concat!("`", stringify!($bits), "`.")] const $flag = $bits;)*
            }
        }
    };
}

/// A number with named values that may hold any other, because it lives in memory that the other side writes.
macro_rules! open_enum {
    ($(#[$doc:meta])* $name:ident { $($value:ident = $number:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(transparent)]
        pub struct $name(pub i32);

        impl $name {
            $(#[doc = concat!("`", stringify!($number), "`.")] pub const $value: Self = Self($number);)*
        }
    };
}

/// An argument that is one of a few numbers, checked as it arrives.
macro_rules! closed_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident = $number:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(i32)]
        pub enum $name {
            $($(#[$value_doc])* $value = $number,)*
        }

        impl $name {
            /// The value with this number.
            pub const fn from_number(number: i32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$value),)*
                    _ => None,
                }
            }
        }
    };
}

/// A `#[repr(C)]` struct of plain data, whose size is checked against the ABI's.
macro_rules! layout {
    ($(#[$doc:meta])* $name:ident ($size:literal bytes) { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                bytemuck::Zeroable::zeroed()
            }
        }

        const _: () = assert!(size_of::<$name>() == $size);
    };
}

pub(crate) use {closed_enum, flags, layout, open_enum};

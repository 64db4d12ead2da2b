//! The ABI in C's terms, and its layout where pointers have 64 bits.

pub(super) struct Declaration {
    /// Without the header's prefix.
    pub(super) name: String,
    /// Unless it exists only in C.
    pub(super) rust_name: Option<String>,
    pub(super) docs: Vec<String>,
    pub(super) body: Body,
}

pub(super) enum Body {
    Alias(Type),
    Struct(Vec<Field>),
    Union(Vec<Field>),
    /// Numbers from 0, each with its full name and its docs.
    Enum(Vec<(String, Vec<String>)>),
    /// An expression in C.
    Constant(String),
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) docs: Vec<String>,
    pub(super) of_type: Type,
    pub(super) is_public: bool,
}

#[derive(Clone)]
pub(super) enum Type {
    /// One of C's own, with its size.
    Scalar(&'static str, usize),
    Declared(String, Layout),
    Pointer {
        to: Box<Type>,
        is_const: bool,
    },
    Array(Box<Type>, usize),
    FunctionPointer {
        result: Box<Type>,
        parameters: Vec<(String, Type)>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) size: usize,
    align: usize,
}

impl Layout {
    fn scalar(size: usize) -> Self {
        Self { size, align: size.max(1) }
    }

    /// The least that holds fields which lie at these offsets.
    fn around<'a>(fields: impl Iterator<Item = (&'a Field, usize)>) -> Self {
        let (end, align) = fields.fold((0, 1), |(end, align), (field, offset)| {
            let layout = field.of_type.layout();
            (end.max(offset + layout.size), align.max(layout.align))
        });
        Self { size: end.next_multiple_of(align), align }
    }
}

impl Type {
    fn layout(&self) -> Layout {
        match self {
            Self::Scalar(_, size) => Layout::scalar(*size),
            Self::Declared(_, layout) => *layout,
            Self::Pointer { .. } | Self::FunctionPointer { .. } => Layout::scalar(8),
            Self::Array(element, length) => Layout { size: element.layout().size * length, ..element.layout() },
        }
    }
}

impl Body {
    pub(super) fn layout(&self) -> Layout {
        match self {
            Self::Alias(aliased) => aliased.layout(),
            Self::Struct(fields) => Layout::around(offsets(fields)),
            Self::Union(fields) => Layout::around(fields.iter().map(|field| (field, 0))),
            Self::Enum(_) => Layout::scalar(4),
            Self::Constant(_) => Layout::scalar(0),
        }
    }
}

/// Each field of a struct, with where it lies.
pub(super) fn offsets(fields: &[Field]) -> impl Iterator<Item = (&Field, usize)> {
    fields.iter().scan(0_usize, |end, field| {
        let layout = field.of_type.layout();
        let offset = end.next_multiple_of(layout.align);
        *end = offset + layout.size;
        Some((field, offset))
    })
}

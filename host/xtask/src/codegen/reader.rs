//! Finds the ABI among Rust's declarations: every type with a `repr`, and all that those refer to.
//!
//! cbindgen does a like job, but it sees neither into macros nor into glam, and knows no sizes.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use heck::{ToSnakeCase, ToUpperCamelCase};
use quote::ToTokens;
use syn::{Attribute, Expr, ExprLit, Fields, GenericArgument, GenericParam, Item, Lit, PathArguments};

use super::declarations::{Body, Declaration, Field, Type};

/// Rust's name, C's name and the size.
const SCALARS: [(&str, &str, usize); 14] = [
    ("bool", "bool", 1),
    ("c_char", "char", 1),
    ("c_void", "void", 0),
    ("f32", "float", 4),
    ("f64", "double", 8),
    ("i8", "int8_t", 1),
    ("i16", "int16_t", 2),
    ("i32", "int32_t", 4),
    ("i64", "int64_t", 8),
    ("u8", "uint8_t", 1),
    ("u16", "uint16_t", 2),
    ("u32", "uint32_t", 4),
    ("u64", "uint64_t", 8),
    ("usize", "size_t", 8),
];

/// Those of glam's types that may cross the boundary. The others' layouts differ between processors.
const GLAM: &str = "
    #[repr(C)] pub struct Vec2 { pub x: f32, pub y: f32 }
    #[repr(C)] pub struct Vec3 { pub x: f32, pub y: f32, pub z: f32 }
    /// Three columns.
    #[repr(C)] pub struct Mat3 { pub x_axis: Vec3, pub y_axis: Vec3, pub z_axis: Vec3 }
";

/// What each parameter of a generic struct stands for.
type Arguments = HashMap<String, GenericArgument>;

/// The declarations, each after those that it uses.
pub(super) fn read(files: Vec<syn::File>) -> Result<Vec<Declaration>> {
    let mut items = syn::parse_file(GLAM)?.items;
    for item in files.into_iter().flat_map(|file| file.items) {
        match item {
            Item::Macro(call) if call.mac.path.is_ident("asset_ids") => items.extend(asset_ids(&call.mac)?),
            _ => items.push(item),
        }
    }
    let mut reader = Reader { items: &items, declarations: Vec::new() };
    for item in &items {
        reader.read_constants(item)?;
        let is_root = match item {
            Item::Struct(item) => repr(&item.attrs).is_some() && parameters(&item.generics).next().is_none(),
            Item::Enum(item) => repr(&item.attrs).is_some(),
            Item::Type(item) => matches!(*item.ty, syn::Type::FnPtr(_)),
            _ => false,
        };
        if let Some(name) = type_name(item).filter(|_| is_root) {
            reader.named(&name, &[])?;
        }
    }
    Ok(reader.declarations)
}

/// Expands each `ImageId for Image,`.
fn asset_ids(call: &syn::Macro) -> Result<Vec<Item>> {
    let rows = call.tokens.to_string().replace('\n', " ");
    let expand = |(name, asset): (&str, &str)| {
        Ok(syn::parse_str(&format!("/// The number of one `{asset}`.\n#[repr(transparent)] struct {name}(u32);"))?)
    };
    rows.split(',').filter_map(|row| row.trim().split_once(" for ")).map(expand).collect()
}

struct Reader<'a> {
    items: &'a [Item],
    declarations: Vec<Declaration>,
}

impl Reader<'_> {
    /// Public numbers and C strings, and reserved asset numbers.
    fn read_constants(&mut self, item: &Item) -> Result<()> {
        let constants = match item {
            Item::Const(item) if is_public(&item.vis) => vec![(item.ident.to_string(), &item.attrs, &*item.expr)],
            Item::Impl(block) => (block.items.iter())
                .filter_map(|item| if let syn::ImplItem::Const(constant) = item { Some(constant) } else { None })
                .filter(|item| is_public(&item.vis))
                .map(|item| (format!("{}_{}", spelling(&block.self_ty), item.ident), &item.attrs, &item.expr))
                .collect(),
            _ => return Ok(()),
        };
        for (name, attributes, value) in constants {
            let value = match value {
                Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => format!("{}u", number.base10_digits()),
                Expr::Lit(ExprLit { lit: Lit::CStr(text), .. }) => format!("{:?}", text.value().to_str()?),
                _ if spelling(value) == "Self(u32::MAX)" => "UINT32_MAX".into(),
                _ => continue,
            };
            self.declare(name, None, docs(attributes), Body::Constant(value));
        }
        Ok(())
    }

    fn translate(&mut self, rust: &syn::Type, arguments: &Arguments) -> Result<Type> {
        Ok(match rust {
            syn::Type::Ptr(pointer) => Type::Pointer {
                to: Box::new(self.translate(&pointer.elem, arguments)?),
                is_const: matches!(pointer.mutability, syn::PointerMutability::Const(_)),
            },
            syn::Type::Reference(reference) => Type::Pointer {
                to: Box::new(self.translate(&reference.elem, arguments)?),
                is_const: reference.mutability.is_none() && !spelling(&reference.elem).starts_with("Cell<"),
            },
            syn::Type::Array(array) => {
                let length = spelling(&array.len);
                let length = arguments.get(&length).map_or(length, spelling);
                let length = length.parse().with_context(|| format!("the length {length} is no plain number"))?;
                Type::Array(Box::new(self.translate(&array.elem, arguments)?), length)
            }
            syn::Type::FnPtr(function) if function.abi.is_some() => {
                let result = match &function.output {
                    syn::ReturnType::Type(_, result) => self.translate(result, arguments)?,
                    syn::ReturnType::Default => Type::Scalar("void", 0),
                };
                let parameters = function.inputs.iter().map(|input| {
                    let name = input.name.as_ref().map(|(name, _)| name.to_string()).unwrap_or_default();
                    Ok((name, self.translate(&input.ty, arguments)?))
                });
                Type::FunctionPointer { result: Box::new(result), parameters: parameters.collect::<Result<_>>()? }
            }
            syn::Type::Path(path) => {
                let last = path.path.segments.last().context("a path is empty")?;
                let mut given = Vec::new();
                if let PathArguments::AngleBracketed(bracketed) = &last.arguments {
                    given.extend(bracketed.args.iter().filter(|given| !matches!(given, GenericArgument::Lifetime(_))));
                }
                let name = last.ident.to_string();
                match (arguments.get(&name), given.as_slice()) {
                    (Some(GenericArgument::Type(argument)), _) => self.translate(argument, &Arguments::new())?,
                    (_, [GenericArgument::Type(inner)]) if name == "Cell" => self.translate(inner, arguments)?,
                    _ => self.named(&name, &given)?,
                }
            }
            _ => bail!("C has nothing like {}", spelling(rust)),
        })
    }

    /// Declares the type if this is its first use. `Slice<Vertex>` becomes `VertexSlice`.
    fn named(&mut self, name: &str, given: &[&GenericArgument]) -> Result<Type> {
        if let Some(&(_, in_c, size)) = SCALARS.iter().find(|(in_rust, ..)| *in_rust == name) {
            return Ok(Type::Scalar(in_c, size));
        }
        let words: Vec<String> = given.iter().map(spelling).collect();
        let (c_name, rust_name) = match words.split_first() {
            Some((first, rest)) => {
                (first.to_upper_camel_case() + name + &rest.concat(), format!("{name}<{}>", words.join(", ")))
            }
            None => (name.to_owned(), name.to_owned()),
        };
        if let Some(known) = self.declarations.iter().find(|known| known.rust_name.as_ref() == Some(&rust_name)) {
            return Ok(Type::Declared(c_name, known.body.layout()));
        }

        let (attributes, body) = match self.items.iter().find(|item| type_name(item).as_deref() == Some(name)) {
            Some(Item::Type(item)) => (&item.attrs, self.translate(&item.ty, &Arguments::new()).map(Body::Alias)),
            Some(Item::Struct(item)) => (&item.attrs, self.read_struct(item, given)),
            Some(Item::Enum(item)) => (&item.attrs, self.read_enum(item)),
            _ => bail!("{name} has no layout that C knows"),
        };
        let body = body.with_context(|| format!("in {rust_name}"))?;
        Ok(self.declare(c_name, Some(rust_name), docs(attributes), body))
    }

    fn read_struct(&mut self, item: &syn::ItemStruct, given: &[&GenericArgument]) -> Result<Body> {
        let arguments = parameters(&item.generics).zip(given.iter().map(|&given| given.clone())).collect();
        let fields = self.read_fields(&item.fields, &arguments)?;
        match (repr(&item.attrs).as_deref(), fields.as_slice()) {
            (Some("C"), _) => Ok(Body::Struct(fields)),
            (Some("transparent"), [only]) => Ok(Body::Alias(only.of_type.clone())),
            _ => bail!("it needs #[repr(C)]"),
        }
    }

    /// One whose variants have fields is a struct of a `kind` and a union `as`, which is how Rust lays it out.
    fn read_enum(&mut self, item: &syn::ItemEnum) -> Result<Body> {
        let (name, mut numbers, mut payloads) = (&item.ident, Vec::new(), Vec::new());
        for variant in &item.variants {
            ensure!(variant.discriminant.is_none(), "{} must be numbered by its place", variant.ident);
            let full_name = format!("{name}{}", variant.ident);
            numbers.push((full_name.clone(), docs(&variant.attrs)));
            let fields = self.read_fields(&variant.fields, &Arguments::new())?;
            let payload = match (&variant.fields, fields.as_slice()) {
                (_, []) => continue,
                (Fields::Unnamed(_), [only]) => only.of_type.clone(),
                _ => self.declare(full_name, None, docs(&variant.attrs), Body::Struct(fields)),
            };
            payloads.push(plain_field(&variant.ident.to_string().to_snake_case(), payload));
        }
        let wanted = if payloads.is_empty() { "u32" } else { "C,u32" };
        ensure!(repr(&item.attrs).as_deref() == Some(wanted), "it needs #[repr({wanted})]");
        if payloads.is_empty() {
            return Ok(Body::Enum(numbers));
        }
        let about = |text: &str| vec![format!("{text} `{name}`.")];
        let kind = self.declare(format!("{name}Kind"), None, about("The kinds of"), Body::Enum(numbers));
        let value = self.declare(format!("{name}Value"), None, about("What each kind holds in"), Body::Union(payloads));
        Ok(Body::Struct(vec![plain_field("kind", kind), plain_field("as", value)]))
    }

    fn read_fields(&mut self, fields: &Fields, arguments: &Arguments) -> Result<Vec<Field>> {
        let with_size = fields.iter().filter(|field| !spelling(&field.ty).starts_with("PhantomData<"));
        let read = |(place, field): (usize, &syn::Field)| {
            let name = field.ident.as_ref().map_or(format!("field_{place}"), ToString::to_string);
            let of_type = self.translate(&field.ty, arguments).with_context(|| format!("in its field {name}"))?;
            Ok(Field { name, docs: docs(&field.attrs), of_type, is_public: is_public(&field.vis) })
        };
        with_size.enumerate().map(read).collect()
    }

    fn declare(&mut self, name: String, rust_name: Option<String>, docs: Vec<String>, body: Body) -> Type {
        let declared = Type::Declared(name.clone(), body.layout());
        self.declarations.push(Declaration { name, rust_name, docs, body });
        declared
    }
}

fn plain_field(name: &str, of_type: Type) -> Field {
    Field { name: name.into(), docs: Vec::new(), of_type, is_public: false }
}

fn type_name(item: &Item) -> Option<String> {
    match item {
        Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Type(syn::ItemType { ident, .. }) => Some(ident.to_string()),
        _ => None,
    }
}

/// The names of those that are not lifetimes.
fn parameters(generics: &syn::Generics) -> impl Iterator<Item = String> {
    generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(parameter) => Some(parameter.ident.to_string()),
        GenericParam::Const(parameter) => Some(parameter.ident.to_string()),
        GenericParam::Lifetime(_) => None,
    })
}

fn is_public(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Public(_))
}

/// The source text, without spaces.
fn spelling(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string().replace(' ', "")
}

fn repr(attributes: &[Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("repr"))?;
    Some(spelling(&attribute.meta.require_list().ok()?.tokens))
}

fn docs(attributes: &[Attribute]) -> Vec<String> {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
        _ => None,
    };
    attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_cross_the_boundary_is_named() {
        for (source, expected) in [
            ("#[repr(C)] struct A { b: String }", "in A: in its field b: String has no layout that C knows"),
            ("#[repr(C)] struct A { b: B } struct B(u8);", "in A: in its field b: in B: it needs #[repr(C)]"),
            ("#[repr(C)] struct A { b: fn() }", "in A: in its field b: C has nothing like fn()"),
            ("#[repr(u32)] enum A { B(f32) }", "in A: it needs #[repr(C,u32)]"),
            ("#[repr(u32)] enum A { B = 3 }", "in A: B must be numbered by its place"),
        ] {
            let error = read(vec![syn::parse_file(source).unwrap()]).err().unwrap();
            assert_eq!(format!("{error:#}"), expected);
        }
    }
}

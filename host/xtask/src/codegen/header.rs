//! Prints declarations as C.

use std::fmt::Write;

use anyhow::Result;
use heck::ToShoutySnakeCase;

use super::NOTICE;
use super::declarations::{self, Body, Declaration, Field, Type};

const OPENING: &str = r#"//
// A renderer is a dynamic library that defines temblor_renderer(). Set the `size` of each struct that you pass, and
// check that of each struct that you are passed: it may have grown, but must hold the fields that you read. All that
// the host passes is lent for the one call. The host makes every call from one thread. A call that returns false or
// null must first say why through `report`, at TEMBLOR_LEVEL_FAILURE; the host then calls only `destroy`.
//
// The comments are Rust's: `Pass::Fog` is TEMBLOR_PASS_FOG here, and a function that they name is in sdk/renderer/src.

#ifndef TEMBLOR_RENDERER_H
#define TEMBLOR_RENDERER_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A pointer to one record of a list. Never index a list: a newer host's records may be longer.
#define TEMBLOR_AT(list, number) ((const void *)((const char *)(list).first + (size_t)(number) * (list).stride))
"#;

const ENTRY: &str = r#"
// The one function that a renderer exports. Its table must last as long as the library is loaded.
#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
const TemblorRendererTable *temblor_renderer(void);

#ifdef __cplusplus
}
#endif

// The host's layout. A compiler or a setting that gives another must not build a renderer.
#if UINTPTR_MAX == UINT64_MAX
#define TEMBLOR_SIZE(type, bytes) static_assert(sizeof(type) == (bytes), "the size of " #type)
#define TEMBLOR_OFFSET(type, field, bytes) static_assert(offsetof(type, field) == (bytes), #type "." #field)
"#;

pub(super) fn write(declarations: &[Declaration]) -> Result<String> {
    let mut text = format!("// Temblor's renderer interface, for C11 and C++.\n// {NOTICE}\n{OPENING}");
    for declaration in declarations {
        text += "\n";
        write_declaration(&mut text, declaration)?;
    }
    text += ENTRY;
    for Declaration { name, body, .. } in declarations {
        if let Body::Struct(fields) = body {
            writeln!(text, "TEMBLOR_SIZE(Temblor{name}, {});", body.layout().size)?;
            for (field, offset) in declarations::offsets(fields).skip(1) {
                writeln!(text, "TEMBLOR_OFFSET(Temblor{name}, {}, {offset});", field.name)?;
            }
        }
    }
    Ok(text + "#undef TEMBLOR_SIZE\n#undef TEMBLOR_OFFSET\n#endif\n\n#endif\n")
}

fn write_declaration(text: &mut String, Declaration { name, docs, body, .. }: &Declaration) -> std::fmt::Result {
    write_docs(text, "", docs)?;
    match body {
        Body::Constant(value) => writeln!(text, "#define TEMBLOR_{} {value}", name.to_shouty_snake_case()),
        Body::Alias(aliased) => writeln!(text, "typedef {};", declarator(aliased, &format!("Temblor{name}"))),
        Body::Struct(fields) => write_fields(text, "struct", name, fields),
        Body::Union(fields) => write_fields(text, "union", name, fields),
        Body::Enum(numbers) => {
            // The size of a C enum is the compiler's choice.
            writeln!(text, "typedef uint32_t Temblor{name};\nenum {{")?;
            for (number, (name, docs)) in numbers.iter().enumerate() {
                write_docs(text, "    ", docs)?;
                writeln!(text, "    TEMBLOR_{} = {number},", name.to_shouty_snake_case())?;
            }
            writeln!(text, "}};")
        }
    }
}

fn write_fields(text: &mut String, keyword: &str, name: &str, fields: &[Field]) -> std::fmt::Result {
    writeln!(text, "typedef {keyword} Temblor{name} {{")?;
    for field in fields {
        write_docs(text, "    ", &field.docs)?;
        writeln!(text, "    {};", declarator(&field.of_type, &field.name))?;
    }
    writeln!(text, "}} Temblor{name};")
}

fn write_docs(text: &mut String, indent: &str, docs: &[String]) -> std::fmt::Result {
    docs.iter().try_for_each(|line| writeln!(text, "{}", format!("{indent}// {}", without_links(line)).trim_end()))
}

/// Keeps the text of each of rustdoc's links.
fn without_links(line: &str) -> String {
    let link = line.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)));
    let Some((before, (shown, after))) = link else { return line.into() };
    let after_target = after.strip_prefix('(').and_then(|target| target.split_once(')'));
    format!("{before}{shown}{}", without_links(after_target.map_or(after, |(_, rest)| rest)))
}

/// C wraps a type around the name that it declares.
fn declarator(of_type: &Type, name: &str) -> String {
    match of_type {
        Type::Scalar(scalar, _) => format!("{scalar} {name}"),
        Type::Declared(declared, _) => format!("Temblor{declared} {name}"),
        Type::Array(element, length) => declarator(element, &format!("{name}[{length}]")),
        Type::Pointer { to, is_const } => match (&**to, is_const) {
            (Type::Array(..), _) => declarator(to, &format!("(*{name})")),
            (Type::Scalar(..) | Type::Declared(..), true) => format!("const {}", declarator(to, &format!("*{name}"))),
            _ => declarator(to, &format!("*{name}")),
        },
        Type::FunctionPointer { result, parameters } => {
            let parameters: Vec<String> = parameters.iter().map(|(name, of_type)| declarator(of_type, name)).collect();
            let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
            declarator(result, &format!("(*{name})({parameters})"))
        }
    }
}

//! Leaves a library's unused functions out of a program, since a driver optimises each before it finds that out.

/// `library` with only the functions that `program` needs, and then `program`.
///
/// A function must start at the left margin, and end there or on its first line. All else is kept. So this is no parser
/// for GLSL from elsewhere, such as a style's, which belongs in `program`.
pub(crate) fn link(library: &str, program: &str) -> String {
    let mut needed = vec![program];
    // A function comes before its callers.
    for item in items(library).into_iter().rev() {
        if function_name(item).is_none_or(|name| needed.iter().any(|text| text.contains(name))) {
            needed.push(item);
        }
    }
    needed.into_iter().rev().collect()
}

/// Whole functions, and single lines of anything else but comments.
fn items(mut library: &str) -> Vec<&str> {
    let mut items = Vec::new();
    while let Some(line) = library.split_inclusive('\n').next() {
        let end = line.trim_end().ends_with('{').then(|| library.find("\n}")).flatten();
        let (item, rest) = library.split_at(end.map_or(line.len(), |end| end + "\n}".len()));
        items.extend(Some(item).filter(|item| !item.starts_with("//")));
        library = rest;
    }
    items
}

fn function_name(item: &str) -> Option<&str> {
    let (_, name) = item.split_once('(')?.0.split_once(' ')?;
    let is_function = item.trim_end().ends_with('}') && !name.contains(' ') && !item.starts_with([' ', '#']);
    is_function.then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_called_is_kept() {
        let library = "const float A = f(1);\nfloat one() { return A; }\n// Unlike two.\nfloat two() {\n    return one();\n}\n\
                       float three() {\n    if (true) {\n    }\n}\n";
        assert_eq!(link(library, "main"), "const float A = f(1);\n\n\nmain");
        let kept = "const float A = f(1);\nfloat one() { return A; }\nfloat two() {\n    return one();\n}\n\ntwo()";
        assert_eq!(link(library, "two()"), kept);
    }
}

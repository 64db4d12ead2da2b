//! What each of our crates depends on and names.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use serde::Deserialize;

use crate::process::{answer, cargo, root};

pub(super) struct Crate {
    /// From the workspace's own, as are all paths here.
    pub(super) folder: String,
    /// The folders of our crates that it links.
    pub(super) ours: BTreeSet<String>,
    /// The names of the others.
    pub(super) libraries: BTreeSet<String>,
    /// The [`words`] of each file in its `src`, and in a mod's `modules`.
    pub(super) sources: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_members: Vec<String>,
    resolve: Graph,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Graph {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// `dev` or `build`, or none for one that is linked.
    kind: Option<String>,
}

pub(super) fn crates() -> Result<Vec<Crate>> {
    let mut ask = cargo("metadata");
    ask.args(["--locked", "--format-version=1", "--filter-platform=host-tuple"]).stderr(std::io::stderr());
    let Metadata { packages, workspace_members, resolve } =
        serde_json::from_str(&answer(&mut ask).context("`cargo metadata` failed")?)?;
    let packages: HashMap<_, _> = packages.iter().map(|package| (&package.id, package)).collect();
    let folder = |id: &String| packages[id].manifest_path.parent().unwrap_or(root());
    let describe = |id: &String| {
        let (ours, libraries): (Vec<_>, Vec<_>) =
            resolve.linked_into(id).into_iter().partition(|other| workspace_members.contains(other));
        let mut code = sources(&folder(id).join("src"))?;
        code.extend(sources(&folder(id).join("modules"))?);
        Ok(Crate {
            folder: relative(folder(id)),
            ours: ours.into_iter().map(|other| relative(folder(other))).collect(),
            libraries: libraries.into_iter().map(|other| packages[other].name.clone()).collect(),
            sources: code,
        })
    };
    workspace_members.iter().map(describe).collect()
}

impl Graph {
    fn linked_into<'a>(&'a self, id: &'a String) -> BTreeSet<&'a String> {
        let (mut linked, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(id) = pending.pop() {
            let edges = self.nodes.iter().filter(|node| node.id == *id).flat_map(|node| &node.deps);
            let edges = edges.filter(|edge| edge.dep_kinds.iter().any(|edge| edge.kind.is_none()));
            pending.extend(edges.map(|edge| &edge.pkg).filter(|&other| linked.insert(other)));
        }
        linked
    }
}

fn relative(path: &Path) -> String {
    path.strip_prefix(root()).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

fn sources(folder: &Path) -> Result<BTreeMap<String, BTreeSet<String>>> {
    let mut found = BTreeMap::new();
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|extension| extension == "rs") {
            let words = words(&std::fs::read_to_string(&path)?).with_context(|| relative(&path))?;
            found.insert(relative(&path), words);
        } else {
            found.extend(sources(&path)?);
        }
    }
    Ok(found)
}

/// The identifiers of a source file, in macros too, but for those of what is marked `#[cfg(test)]`.
pub(super) fn words(source: &str) -> Result<BTreeSet<String>> {
    let tokens: TokenStream = source.parse().map_err(|error| anyhow!("{error}"))?;
    Ok(identifiers(tokens).into_iter().collect())
}

fn identifiers(tokens: TokenStream) -> Vec<String> {
    let ends_item = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        other => other.to_string() == ";",
    };
    let marks_test =
        |group: &Group| group.delimiter() == Delimiter::Bracket && group.to_string().replace(' ', "") == "[cfg(test)]";
    let (mut tokens, mut words) = (tokens.into_iter(), Vec::new());
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Ident(word) => words.push(word.to_string()),
            TokenTree::Group(group) if marks_test(&group) => _ = tokens.find(ends_item),
            TokenTree::Group(group) => words.extend(identifiers(group.stream())),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
    words
}

//! Archives that claim more than they should.

use std::io::Write;
use std::path::Path;

use temblor_files::{Draft, Files, GamePath, Layout, PakName};
use temblor_fixtures::older::pak;
use temblor_fixtures::{pk3, write};
use tempfile::TempDir;

/// Where a header of the central directory holds its entry's size, and its length without the name.
const SIZE: usize = 24;
const HEADER: usize = 46;

fn open(root: &Path, name: &str, archive: &[u8]) -> Files {
    write(root.join("baseoa/good.pk3"), pk3(&[("good", b"fine")]));
    write(root.join(name), archive);
    Files::open(Layout { data: vec![root.into()], home: root.join("home"), ..Layout::default() }).unwrap()
}

fn read(files: &Files, name: &str) -> Result<Vec<u8>, String> {
    files.read(&GamePath::parse(name).unwrap()).map(|file| file.bytes).map_err(|error| error.to_string())
}

/// A megabyte of zeros, deflated, under each of `count` names that all declare `size` bytes.
fn bomb(count: usize, size: u32) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for number in 0..count {
        let deflated = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
        zip.start_file(format!("bomb{number}"), deflated).unwrap();
        zip.write_all(&vec![0; 1 << 20]).unwrap();
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    let headers: Vec<usize> = (0..bytes.len() - HEADER).filter(|&at| bytes[at..].starts_with(b"PK\x01\x02")).collect();
    headers.into_iter().for_each(|at| bytes[at + SIZE..][..4].copy_from_slice(&size.to_le_bytes()));
    bytes
}

#[test]
fn an_entry_is_refused_by_its_declared_size_and_by_its_real_one() {
    let root = TempDir::new().unwrap();
    let unpack = |size| read(&open(root.path(), "baseoa/bomb.pk3", &bomb(1, size)), "bomb0");
    assert_eq!(unpack(1 << 20).unwrap().len(), 1 << 20);
    for (size, cause) in [(257 << 20, "limit of 256 MiB"), (1000, "larger than its declared")] {
        let error = unpack(size).unwrap_err();
        assert!(error.contains("bomb0 (in ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_download_is_refused_by_the_sum_of_its_sizes() {
    let (root, archive) = (TempDir::new().unwrap(), bomb(3, 3 << 30));
    let files = open(root.path(), "baseoa/bomb.pk3", &archive);
    let checksum = files.paks().find(|pak| pak.name == "baseoa/bomb").unwrap().checksum;
    let mut draft = Draft::begin(files.layout(), &PakName::parse(b"baseoa/x").unwrap(), checksum, 1 << 20).unwrap();
    draft.write_all(&archive).unwrap();
    assert_eq!(draft.keep().unwrap_err().to_string(), "it unpacks to more than 8 GiB");
}

#[test]
fn a_huge_directory_costs_only_its_archive() {
    let names: Vec<String> = (0..300).map(|number| format!("{number}{}", "/a".repeat(30_000))).collect();
    let long_names = pk3(&names.iter().map(|name| (name.as_str(), b"".as_slice())).collect::<Vec<_>>());
    let mut many_entries = pak(&[]);
    many_entries[8..12].copy_from_slice(&(17_u32 << 20).to_le_bytes());
    many_entries.resize(18 << 20, 0);
    for (name, archive) in [("baseoa/huge.pk3", long_names), ("id1/pak0.pak", many_entries)] {
        let root = TempDir::new().unwrap();
        let files = open(root.path(), name, &archive);
        let error = files.damaged()[0].to_string();
        assert!(error.contains(name) && error.contains("its directory is larger than the limit of 16 MiB"), "{error}");
        assert_eq!(read(&files, "good").unwrap(), b"fine");
    }
}

#[test]
fn an_archive_in_an_archive_is_only_a_file() {
    let (root, inner) = (TempDir::new().unwrap(), pk3(&[("deep", b"x")]));
    let files = open(root.path(), "baseoa/outer.pk3", &pk3(&[("inner.pk3", &inner)]));
    assert!(read(&files, "deep").is_err() && read(&files, "inner.pk3/deep").is_err());
    assert_eq!(read(&files, "inner.pk3").unwrap(), inner);
}

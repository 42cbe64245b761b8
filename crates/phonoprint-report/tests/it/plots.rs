use std::collections::HashSet;

use eval_metrics::{Costs, probit};
use phonoprint_report::Report;
use roxmltree::{Document, Node};

use crate::{add, content, files, outside};

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

fn vertices(path: Node) -> Vec<(f64, f64)> {
    let pairs = path
        .attribute("d")
        .unwrap()
        .split(['M', ' '])
        .filter_map(|pair| pair.split_once(','));
    pairs
        .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
        .collect()
}

#[test]
fn normal_scores_give_a_straight_det_curve_through_the_eer() {
    let normal = |mean: f64| (1..20_000).map(move |rank| mean + probit(f64::from(rank) / 20_000.0));
    // Classes 2·1.2816 apart have an EER of 10%.
    let files = files(&outside(
        &Vec::from_iter(normal(2.5631)),
        &Vec::from_iter(normal(0.0)),
    ));
    let svg = Document::parse(content(&files, "det.svg")).unwrap();
    let dot = svg
        .descendants()
        .find(|node| node.has_tag_name("circle"))
        .unwrap();
    let tick = svg
        .descendants()
        .find(|node| node.text() == Some("10"))
        .unwrap();
    assert!((number(dot, "cx") - number(tick, "x")).abs() < 0.5);

    let curve = svg
        .descendants()
        .find(|node| node.attribute("stroke") == dot.attribute("fill"));
    let curve = vertices(curve.unwrap());
    assert!(curve.len() > 50);
    for (x, y) in curve {
        assert!(
            ((x - number(dot, "cx")) - (y - number(dot, "cy"))).abs() < 3.0,
            "{x} {y}"
        );
    }
}

#[test]
fn extreme_scores_are_drawn_inside_the_picture() {
    let cases: [(&[f64], &[f64]); 7] = [
        (&[1.0, 1.0], &[1.0, 1.0]),
        (&[0.0], &[0.0]),
        (&[f64::INFINITY], &[f64::NEG_INFINITY]),
        (&[f64::NEG_INFINITY, 2.0], &[f64::MAX, 1.0]),
        (&[2e-320], &[1e-320]),
        (&[3e20, 1e25], &[-1e12]),
        (&[1e9 + 1e-6], &[1e9]),
    ];
    for (targets, nontargets) in cases {
        for file in files(&outside(targets, nontargets))
            .iter()
            .filter(|f| f.name.ends_with(".svg"))
        {
            assert!(
                !file.content.contains("NaN") && !file.content.contains("inf"),
                "{}",
                file.content
            );
            let svg = Document::parse(&file.content).unwrap();
            let [width, height] = ["width", "height"].map(|size| number(svg.root_element(), size));
            for (x, y) in svg
                .descendants()
                .filter(|node| node.has_tag_name("path"))
                .flat_map(vertices)
            {
                assert!((0.0..=width).contains(&x) && (0.0..=height).contains(&y));
            }
        }
    }
}

#[test]
fn many_systems_get_safe_distinct_files_and_several_panels() {
    let long = "x".repeat(400);
    let systems = ["a", "A", "a-2", "../../a", "C:\\a", "", "音", "声", &long];
    let mut report = Report::new(Costs::default());
    for system in systems {
        add(&mut report, system, 1, 2.0);
    }
    let files = files(&report);
    let names: HashSet<_> = files.iter().map(|file| file.name.to_lowercase()).collect();
    assert_eq!(names.len(), files.len());
    assert_eq!(
        names
            .iter()
            .filter(|name| name.starts_with("plots/scores."))
            .count(),
        systems.len()
    );
    for name in &names {
        let in_folder = name.strip_prefix("plots/").or(name.strip_prefix("tables/"));
        let bare = in_folder.unwrap_or(name);
        assert!(
            bare.len() < 100
                && bare
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        );
    }
    let curves = |name| content(&files, name).matches("<circle").count();
    assert_eq!(
        ["det.svg", "plots/det-1.svg", "plots/det-2.svg"].map(curves),
        [9, 5, 4]
    );
}

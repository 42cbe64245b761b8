//! Posteriors, best path and pruning against enumeration of paths.

use htk_lattice::{Lattice, Weights};
use petgraph::visit::{EdgeRef, Reversed};
use proptest::prelude::*;

use crate::{assert_near, lattice, seeded, written};

/// A spine with random shortcuts, numbered backwards. Each node skipped or passed costs `offset`.
fn random_lattice() -> impl Strategy<Value = Lattice> {
    let links = prop::collection::vec((0..6usize, 1..4usize, 0..4, -3.0..3.0), 0..12);
    (links, prop::sample::select(vec![0.0, 200.0, -2e5])).prop_map(|(mut links, offset)| {
        links.extend((0..6).map(|node| (node, 1, 0, 0.0)));
        let mut text = format!("N=7 L={}\n", links.len());
        text.extend((0..7).map(|node| format!("I={} t={}\n", 6 - node, f64::from(node) * 0.1)));
        for (id, (source, length, word, score)) in links.into_iter().enumerate() {
            let length = length.min(6 - source);
            text += &format!(
                "J={id} S={} E={} W=w{word} a={}\n",
                6 - source,
                6 - source - length,
                score + offset * length as f64
            );
        }
        lattice(text)
    })
}

/// Every path from `node`, with its weight at scale 1.
fn paths(lattice: &Lattice, node: usize) -> Vec<(Vec<usize>, f64)> {
    if lattice.outgoing(node).is_empty() {
        return vec![(Vec::new(), 0.0)];
    }
    let through = |index: usize| {
        let link = lattice.links()[index];
        paths(lattice, link.target as usize)
            .into_iter()
            .map(move |(rest, weight)| ([vec![index], rest].concat(), weight + link.acoustic))
    };
    lattice.outgoing(node).flat_map(through).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn posteriors_and_best_path_equal_enumeration(read in random_lattice()) {
        let (paths, weights) = (paths(&read, 0), Weights::scaled(1.0));
        let highest = paths.iter().map(|path| path.1).fold(f64::MIN, f64::max);
        let total: f64 = paths.iter().map(|path| (path.1 - highest).exp()).sum();
        let posteriors = read.posteriors(&weights).unwrap();
        assert_near(posteriors.log_total, highest + total.ln());
        for (index, &posterior) in posteriors.links.iter().enumerate() {
            let through = paths.iter().filter(|path| path.0.contains(&index));
            assert_near(posterior, through.map(|path| (path.1 - highest).exp() / total).sum());
        }
        let best = read.best_path(&weights).unwrap();
        assert_near(best.weight(), highest);
        assert_near(paths.iter().find(|path| path.0 == best.links()).unwrap().1, highest);
    }

    #[test]
    fn pruning_keeps_the_paths_of_likely_links(read in random_lattice(), threshold in 0.0..1.1) {
        let weights = Weights::scaled(1.0);
        let (posteriors, best) = (read.posteriors(&weights).unwrap(), read.best_path(&weights).unwrap());
        let mut kept = paths(&read, 0);
        kept.retain(|path| path.0.iter().all(|index| posteriors.links[*index] >= threshold || best.links().contains(index)));
        let scores = |paths: Vec<(Vec<usize>, f64)>| paths.into_iter().map(|path| path.1).collect::<Vec<_>>();
        prop_assert_eq!(scores(paths(&read.prune(&weights, threshold).unwrap(), 0)), scores(kept));
    }

    #[test]
    fn written_slf_reads_back_exactly(read in random_lattice()) {
        let again = lattice(written(&read));
        let links = |of: &Lattice| of.links().iter().map(|link| (of.word(link).to_owned(), of.span(link), link.acoustic)).collect::<Vec<_>>();
        prop_assert_eq!(links(&again), links(&read));
    }

    #[test]
    fn petgraph_walks_a_lattice_both_ways(read in random_lattice()) {
        prop_assert_eq!(petgraph::algo::toposort(&read, None).unwrap(), (0..7).collect::<Vec<_>>());
        let fewest = paths(&read, 0).iter().map(|path| path.0.len()).min().unwrap();
        prop_assert_eq!(petgraph::algo::dijkstra(&read, 0, None, |link| usize::from(link.target() > link.source()))[&6], fewest);
        prop_assert_eq!(petgraph::algo::dijkstra(Reversed(&read), 6, None, |_| 1)[&0], fewest);
    }
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let mut text = "N=100001 L=100000\n".to_owned();
    text.extend((0..100_000).map(|id| format!("J={id} S={} E={id} W=a a=-10\n", id + 1)));
    assert_near(
        lattice(text)
            .posteriors(&Weights::scaled(1.0))
            .unwrap()
            .log_total,
        -1e6,
    );
}

#[test]
fn a_scale_that_overflows_is_an_error() {
    let read = lattice(crate::slf::NODE_WORDS);
    for scale in [f64::NAN, f64::INFINITY, f64::MAX] {
        assert!(read.posteriors(&Weights::scaled(scale)).is_err());
        assert!(read.best_path(&Weights::scaled(scale)).is_err());
    }
}

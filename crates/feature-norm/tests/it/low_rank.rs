//! Chains that are fitted in a few leading directions, against the reference that uses them all.

use feature_norm::Chain;
use feature_norm::Projection::{self, Centre, Nap, Pca, UnitLength, Wccn};

use crate::data::{Rows, assert_close, products, random, reloaded, sparse, speakers};
use crate::reference::transform;

const CHAINS: [&[Projection]; 4] = [
    &[Centre, UnitLength, Wccn { shrinkage: 0.3 }],
    &[Wccn { shrinkage: 0.1 }, UnitLength],
    &[Centre, Nap { directions: 2 }],
    &[Centre, UnitLength, Pca { components: 3 }, UnitLength],
];

fn check(steps: &[Projection], background: &Rows, rows: &Rows, rank: usize) {
    let labels = speakers(background.len());
    let expected = transform(steps, background, &labels, rows);
    let mut expected = products(&expected, &expected);
    let chain = reloaded(&Chain::fit_low_rank(steps, sparse(background), &labels, rank).unwrap());
    let vectors = reloaded(&chain.apply(sparse(rows)).unwrap());
    let mut found = vectors.inner_products(&vectors).unwrap().into_vec();
    let largest = expected.iter().copied().fold(0.0, f64::max);
    found
        .iter_mut()
        .chain(&mut expected)
        .for_each(|product| *product /= largest);
    assert_close(&found, &expected, 1e-4, (steps, rank));
}

#[test]
fn a_rank_that_covers_the_background_gives_the_exact_fit() {
    let (background, rows) = (
        random(1, (16, 700), 0.2, -0.3),
        random(2, (6, 700), 0.2, -0.3),
    );
    CHAINS
        .into_iter()
        .for_each(|steps| check(steps, &background, &rows, 16));
}

#[test]
fn few_directions_of_variation_are_all_found_among_many_rows() {
    let (patterns, mixtures) = (
        random(3, (5, 400), 0.3, -1.0),
        random(4, (150, 5), 1.0, -1.0),
    );
    let mix = |weights: &Vec<f64>| {
        let at = |column| {
            patterns
                .iter()
                .zip(weights)
                .map(move |(row, weight): (&Vec<f64>, _)| row[column] * weight)
        };
        (0..400)
            .map(|column: usize| f64::from(at(column).sum::<f64>() as f32))
            .collect()
    };
    let background = mixtures.iter().map(mix).collect();
    let rows = random(5, (6, 400), 0.3, -1.0);
    CHAINS
        .into_iter()
        .for_each(|steps| check(steps, &background, &rows, 8));
}

#[test]
fn a_product_has_the_same_bits_alone_as_in_a_block() {
    let background = sparse(&random(6, (40, 900), 0.3, 0.0));
    let chain = Chain::fit_low_rank(CHAINS[0], &background, &speakers(40), 10).unwrap();
    // More rows than one task of a product takes.
    let rows = random(7, (1100, 900), 0.3, 0.0);
    let all = chain.apply(sparse(&rows)).unwrap();
    let block = all.inner_products(&all).unwrap().into_vec();
    for row in [0, 127, 128, 1023, 1024, 1099] {
        let one = chain.apply(sparse(&rows[row..=row])).unwrap();
        assert_eq!(
            one.inner_products(&all).unwrap().as_slice(),
            &block[row * 1100..][..1100]
        );
    }
}

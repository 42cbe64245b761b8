//! The convex hull of the ROC, by pooling adjacent violators.

use crate::Rates;

/// The hull's vertices, from accepting every trial to rejecting every trial. Both classes must be
/// ascending and not empty.
pub(crate) fn vertices(targets: &[f64], nontargets: &[f64]) -> Vec<Rates> {
    // Only a threshold at a target's score can be a vertex: any other could be raised
    // without missing more.
    let mut chain = vec![Rejected::default()];
    let mut rejected = Rejected::default();
    for tied in targets.chunk_by(|a, b| a == b) {
        let rest = &nontargets[rejected.nontargets..];
        let passed = rest.iter().take_while(|&&score| score < tied[0]).count();
        if passed > 0 {
            rejected.nontargets += passed;
            extend(&mut chain, rejected);
        }
        rejected.targets += tied.len();
    }
    rejected.nontargets = nontargets.len();
    extend(&mut chain, rejected);

    let rates = |vertex: &Rejected| Rates {
        miss: vertex.targets as f64 / targets.len() as f64,
        false_alarm: (nontargets.len() - vertex.nontargets) as f64 / nontargets.len() as f64,
    };
    chain.iter().map(rates).collect()
}

/// How many trials of each class lie below a threshold. Counts keep the geometry exact.
#[derive(Clone, Copy, Default)]
struct Rejected {
    targets: usize,
    nontargets: usize,
}

/// Appends `next`, first dropping vertices after which the share of targets would not rise.
fn extend(chain: &mut Vec<Rejected>, next: Rejected) {
    while let [.., first, middle] = chain[..] {
        let before = (middle.targets - first.targets) as u128
            * (next.nontargets - middle.nontargets) as u128;
        let after = (next.targets - middle.targets) as u128
            * (middle.nontargets - first.nontargets) as u128;
        if before < after {
            break;
        }
        chain.pop();
    }
    chain.push(next);
}

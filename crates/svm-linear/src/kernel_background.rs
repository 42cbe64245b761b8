//! Training many targets on examples that are known only through their inner products.

use std::fmt::{self, Display};

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::error::{Error, check_shape};
use crate::trials::{Scores, check_targets, places_by_target};
use crate::{Gram, Params, TargetKernel};

type Products<'a, T> = dyn Fn(&T, &T) -> Result<Array2<f64>, Error> + Send + Sync + 'a;

/// Like [`Background`](crate::Background), for sets of examples of any type `T`.
///
/// You supply a function that takes two sets and gives the inner product, or any other kernel, of each
/// example in the first with each example in the second. The examples themselves are never read, so
/// the output of `feature-norm`'s NAP or WCCN need not be made dense.
///
/// It keeps the negatives' kernel matrix, at 4 bytes a value. Like `Background`, it takes products
/// about the negatives' mean, which changes no score and keeps more digits.
pub struct KernelBackground<'a, T: ?Sized> {
    negatives: &'a T,
    products: Box<Products<'a, T>>,
    /// The mean of all products between negatives, which is `m·m` for their mean `m`.
    mean_square: f64,
    gram: Centred,
}

/// The products of some examples with the negatives, taken about the negatives' mean `m`.
struct Centred {
    /// `(x − m)·(y − m)`, with a row for each example `x` and a column for each negative `y`.
    values: Vec<f32>,
    /// `x·m` for each example.
    along_mean: Vec<f64>,
}

impl<'a, T: ?Sized> KernelBackground<'a, T> {
    /// Takes each example in `negatives` as a negative. `products(a, b)` returns a matrix with a row
    /// for each example of `a` and a column for each example of `b`.
    ///
    /// # Errors
    /// If there are no negatives, or `products` fails, gives a matrix that is not square, or gives a
    /// value that is not finite.
    pub fn new<P: Into<Array2<f64>>, E: Display>(
        negatives: &'a T,
        products: impl Fn(&T, &T) -> Result<P, E> + Send + Sync + 'a,
    ) -> Result<Self, Error> {
        let products = move |a: &T, b: &T| match products(a, b) {
            Ok(values) => Ok(values.into()),
            Err(error) => Err(Error::KernelFunction(error.to_string())),
        };
        let gram = products(negatives, negatives)?;
        let mean_square = gram.mean().ok_or(Error::EmptyClass("background"))?;
        let gram = Centred::new(gram.view(), &row_means(gram.view()), mean_square)?;
        Ok(Self {
            negatives,
            products: Box::new(products),
            mean_square,
            gram,
        })
    }

    /// The number of negatives.
    pub fn rows(&self) -> usize {
        self.gram.along_mean.len()
    }

    /// As [`Background::mean_squared_distance`](crate::Background::mean_squared_distance).
    pub fn mean_squared_distance(&self) -> f64 {
        let diagonal = self.gram.values.iter().step_by(self.rows() + 1);
        let sum: f64 = diagonal.copied().map(f64::from).sum();
        sum.max(0.0) / self.rows() as f64
    }

    /// Trains each target and scores each `(target, row of tests)` pair. A target lists its positives
    /// as rows of `enrolment`.
    ///
    /// It holds the products of all enrolment rows and all tests with the negatives and with the
    /// enrolment rows. If those do not fit in memory, split the work into several calls.
    ///
    /// # Errors
    /// If a setting is invalid, a target is empty, a target or pair names something that is missing,
    /// or the function fails or gives a matrix of the wrong shape or a value that is not finite.
    pub fn score_pairs(
        &self,
        enrolment: &T,
        targets: &[impl AsRef<[usize]>],
        tests: &T,
        pairs: &[(usize, usize)],
        params: &Params,
    ) -> Result<Scores, Error> {
        params.check()?;
        let (enrolled, tested) = (self.centred(enrolment)?, self.centred(tests)?);
        let targets = check_targets(targets, enrolled.along_mean.len())?;
        let places = places_by_target(pairs, targets.len(), tested.along_mean.len())?;
        let with_enrolment = |examples: &T, own: &Centred| {
            let products = (self.products)(examples, enrolment)?;
            check_shape("kernel rows", own.along_mean.len(), products.nrows())?;
            let along_mean = [&own.along_mean[..], &enrolled.along_mean];
            centre(products.view(), along_mean, self.mean_square)
        };
        let among_enrolment = with_enrolment(enrolment, &enrolled)?;
        let tests_with_enrolment = with_enrolment(tests, &tested)?;

        let (width, enrolment_rows) = (self.rows(), enrolled.along_mean.len());
        let gram = Gram::new(&self.gram.values, width)?;
        let solve = |(&positives, places): (&&[usize], &Vec<usize>)| {
            if places.is_empty() {
                return Ok(None);
            }
            let cross = positives
                .iter()
                .map(|&row| &enrolled.values[row * width..][..width]);
            let mut own = Vec::with_capacity(positives.len().pow(2));
            for &row in positives {
                let products = &among_enrolment[row * enrolment_rows..];
                own.extend(positives.iter().map(|&other| products[other]));
            }
            TargetKernel::new(&gram, cross, &own)?
                .solve(params)
                .map(Some)
        };
        let solutions = targets.par_iter().zip(&places).map(solve);
        let solutions: Vec<_> = solutions.collect::<Result<_, Error>>()?;

        let score = |&(target, test): &(usize, usize)| {
            // The examples are the negatives, and then the target's positives.
            let product = |example: usize| match example.checked_sub(width) {
                Some(positive) => {
                    tests_with_enrolment[test * enrolment_rows + targets[target][positive]]
                }
                None => tested.values[test * width + example],
            };
            let solution = solutions[target]
                .as_ref()
                .expect("a target in a pair is trained");
            solution.score(|example| product(example).into())
        };
        let endings = solutions
            .iter()
            .map(|solution| Some(solution.as_ref()?.convergence));
        Ok(Scores {
            scores: pairs.par_iter().map(score).collect(),
            convergence: endings.collect(),
        })
    }

    fn centred(&self, examples: &T) -> Result<Centred, Error> {
        let products = (self.products)(examples, self.negatives)?;
        Centred::new(products.view(), &self.gram.along_mean, self.mean_square)
    }
}

impl Centred {
    fn new(
        products: ArrayView2<f64>,
        of_negatives: &[f64],
        mean_square: f64,
    ) -> Result<Self, Error> {
        let along_mean = row_means(products);
        let values = centre(products, [&along_mean, of_negatives], mean_square)?;
        Ok(Self { values, along_mean })
    }
}

/// `(x − m)·(y − m) = x·y − (x·m + y·m) + m·m`, row after row, given `x·m` for each row and `y·m` for
/// each column.
fn centre(
    products: ArrayView2<f64>,
    [of_rows, of_columns]: [&[f64]; 2],
    mean_square: f64,
) -> Result<Vec<f32>, Error> {
    check_shape("kernel columns", of_columns.len(), products.ncols())?;
    let mut values = Vec::with_capacity(products.len());
    for (index, (row, of_row)) in products.outer_iter().zip(of_rows).enumerate() {
        let start = values.len();
        let centred = |(product, of_column)| (product - (of_row + of_column) + mean_square) as f32;
        values.extend(row.iter().copied().zip(of_columns).map(centred));
        if !values[start..].iter().all(|value: &f32| value.is_finite()) {
            return Err(Error::Kernel(index));
        }
    }
    Ok(values)
}

fn row_means(products: ArrayView2<f64>) -> Vec<f64> {
    let sums = products.outer_iter().map(|row| row.sum());
    sums.map(|sum| sum / products.ncols() as f64).collect()
}

impl<T: ?Sized> fmt::Debug for KernelBackground<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("KernelBackground")
            .field("rows", &self.rows())
            .finish_non_exhaustive()
    }
}

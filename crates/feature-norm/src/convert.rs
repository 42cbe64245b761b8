//! The matrices of `sprs` and `ndarray` as input, and as output that is written in place.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::sync::Arc;

use ndarray::{ArrayBase, Data, DataMut, Ix2};
use pulp::bytemuck::{NoUninit, Pod, cast_slice, cast_slice_mut};
use sprs::{CsMatI, CsMatViewI, SpIndex};

use crate::error::{Error, Result};
use crate::matrix::Matrix;

/// A matrix that a transform can read: a `sprs` matrix stored by rows or by columns, a
/// two-dimensional `ndarray` array, or a view of or reference to either. Values are `f32` or `f64`.
pub trait ToMatrix {
    /// Borrows a [`Matrix`] that is stored by rows. Anything else is copied, with its values rounded
    /// to `f32`.
    ///
    /// # Errors
    /// A copied value that is not finite as an `f32`, or more columns than a `u32` can count.
    fn to_matrix(&self) -> Result<Cow<'_, Matrix>>;

    /// Its rows, if it is a dense `f32` matrix whose rows lie end to end.
    fn as_dense_rows(&self) -> Option<Vec<&[f32]>> {
        None
    }
}

/// A matrix that a scaling can change in place: a `sprs` matrix, or an `ndarray` array or mutable view.
pub trait MatrixMut {
    /// Runs `change` on this matrix if it is a [`Matrix`] stored by rows. Otherwise it runs on a
    /// copy, which is written back if it succeeds.
    ///
    /// # Errors
    /// Those of [`ToMatrix::to_matrix`] and of `change`, or a result that this type cannot hold.
    fn change(&mut self, change: impl FnOnce(&mut Matrix) -> Result<()>) -> Result<()>;

    /// Its values, if it is a dense `f32` matrix whose rows lie end to end and have this `width`.
    fn dense_rows(&mut self, _width: usize) -> Option<&mut [f32]> {
        None
    }
}

/// A matrix from dense rows of `f32` or `f64`. Values are rounded to `f32`, and zeros take no room.
///
/// # Errors
/// Rows of different lengths, or a value that is not finite as an `f32`.
pub fn matrix_from_rows<T: Copy + Into<f64>>(
    rows: impl IntoIterator<Item = impl AsRef<[T]>>,
) -> Result<Matrix> {
    let mut rows = rows.into_iter().peekable();
    let width = rows.peek().map_or(0, |first| first.as_ref().len());
    let mut builder = Builder::new(width)?;
    for row in rows {
        Error::check_size("columns", row.as_ref().len(), width)?;
        builder.add_row(row.as_ref().iter().enumerate())?;
    }
    Ok(builder.finish())
}

impl<T: ToMatrix + ?Sized> ToMatrix for &T {
    fn to_matrix(&self) -> Result<Cow<'_, Matrix>> {
        T::to_matrix(self)
    }

    fn as_dense_rows(&self) -> Option<Vec<&[f32]>> {
        T::as_dense_rows(self)
    }
}

impl<T: ToMatrix + ?Sized> ToMatrix for &mut T {
    fn to_matrix(&self) -> Result<Cow<'_, Matrix>> {
        T::to_matrix(self)
    }

    fn as_dense_rows(&self) -> Option<Vec<&[f32]>> {
        T::as_dense_rows(self)
    }
}

impl<T: ToMatrix + ?Sized> ToMatrix for Arc<T> {
    fn to_matrix(&self) -> Result<Cow<'_, Matrix>> {
        T::to_matrix(self)
    }

    fn as_dense_rows(&self) -> Option<Vec<&[f32]>> {
        T::as_dense_rows(self)
    }
}

impl<T, I, P> ToMatrix for CsMatI<T, I, P>
where
    T: Copy + Default + Into<f64> + 'static,
    I: SpIndex + 'static,
    P: SpIndex + 'static,
{
    fn to_matrix(&self) -> Result<Cow<'_, Matrix>> {
        match (self as &dyn Any).downcast_ref::<Matrix>() {
            Some(matrix) if matrix.is_csr() => Ok(Cow::Borrowed(matrix)),
            _ => copy_sparse(self.view()).map(Cow::Owned),
        }
    }
}

impl<T: Copy + Default + Into<f64>, I: SpIndex, P: SpIndex> ToMatrix for CsMatViewI<'_, T, I, P> {
    fn to_matrix(&self) -> Result<Cow<'_, Matrix>> {
        copy_sparse(self.view()).map(Cow::Owned)
    }
}

impl<T: NoUninit + Into<f64>, S: Data<Elem = T>> ToMatrix for ArrayBase<S, Ix2, T> {
    fn as_dense_rows(&self) -> Option<Vec<&[f32]>> {
        let fits = TypeId::of::<T>() == TypeId::of::<f32>() && self.ncols() > 0;
        let values = cast_slice(self.as_slice().filter(|_| fits)?);
        Some(values.chunks(self.ncols()).collect())
    }

    fn to_matrix(&self) -> Result<Cow<'_, Matrix>> {
        let mut builder = Builder::new(self.ncols())?;
        // Growing by doubling would take several times the memory of the result.
        let stored = self.fold(0, |count, &value| count + usize::from(value.into() != 0.0));
        builder.columns.reserve_exact(stored);
        builder.values.reserve_exact(stored);
        for row in self.outer_iter() {
            builder.add_row(row.iter().enumerate())?;
        }
        Ok(Cow::Owned(builder.finish()))
    }
}

impl<T, I, P> MatrixMut for CsMatI<T, I, P>
where
    T: Copy + Default + Into<f64> + From<f32> + 'static,
    I: SpIndex + 'static,
    P: SpIndex + 'static,
{
    fn change(&mut self, change: impl FnOnce(&mut Matrix) -> Result<()>) -> Result<()> {
        let own = (self as &mut dyn Any).downcast_mut::<Matrix>();
        if let Some(matrix) = own.filter(|matrix| matrix.is_csr()) {
            return change(matrix);
        }
        let mut copy = copy_sparse(self.view())?;
        change(&mut copy)?;
        // Rank normalisation can add values.
        check_countable::<P>("stored values", copy.nnz())?;
        if self.is_csc() {
            check_countable::<u32>("rows", copy.rows())?;
            copy = copy.into_csc();
        }
        *self = copy.to_other_types();
        Ok(())
    }
}

impl<T: Pod + Into<f64> + From<f32>, S: DataMut<Elem = T>> MatrixMut for ArrayBase<S, Ix2, T> {
    fn dense_rows(&mut self, width: usize) -> Option<&mut [f32]> {
        let fits = TypeId::of::<T>() == TypeId::of::<f32>() && self.ncols() == width;
        self.as_slice_mut().filter(|_| fits).map(cast_slice_mut)
    }

    fn change(&mut self, change: impl FnOnce(&mut Matrix) -> Result<()>) -> Result<()> {
        let mut copy = self.to_matrix()?.into_owned();
        change(&mut copy)?;
        Error::check_size("rows", copy.rows(), self.nrows())?;
        Error::check_size("columns", copy.cols(), self.ncols())?;
        self.fill(0.0.into());
        for (&value, (row, column)) in &copy {
            self[(row as usize, column as usize)] = value.into();
        }
        Ok(())
    }
}

fn copy_sparse<T: Copy + Default + Into<f64>, I: SpIndex, P: SpIndex>(
    source: CsMatViewI<T, I, P>,
) -> Result<Matrix> {
    let mut builder = Builder::new(source.cols())?;
    check_countable::<I>("rows", source.rows())?;
    check_countable::<I>("columns", source.cols())?;
    let by_rows = source.is_csc().then(|| source.to_csr());
    let by_rows = by_rows.as_ref().map_or(source.view(), CsMatI::view);
    for row in by_rows.outer_iterator() {
        builder.add_row(row.iter())?;
    }
    Ok(builder.finish())
}

fn check_countable<I: SpIndex>(what: &'static str, count: usize) -> Result<()> {
    I::try_from_usize(count)
        .map(drop)
        .ok_or(Error::TooLarge { what, count })
}

/// A [`Matrix`] that grows a row at a time.
struct Builder {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl Builder {
    fn new(width: usize) -> Result<Self> {
        check_countable::<u32>("columns", width)?;
        Ok(Self {
            width,
            starts: vec![0],
            columns: Vec::new(),
            values: Vec::new(),
        })
    }

    /// Takes (column, value) by ascending column, and leaves out zeros.
    fn add_row<'a, T: Copy + Into<f64> + 'a>(
        &mut self,
        entries: impl Iterator<Item = (usize, &'a T)>,
    ) -> Result<()> {
        let row = self.starts.len() - 1;
        for (column, &value) in entries {
            let value = value.into() as f32;
            if !value.is_finite() {
                return Err(Error::NotFinite { row, column, value });
            }
            if value != 0.0 {
                self.columns.push(column as u32);
                self.values.push(value);
            }
        }
        self.starts.push(self.values.len());
        Ok(())
    }

    fn finish(self) -> Matrix {
        let shape = (self.starts.len() - 1, self.width);
        Matrix::new(shape, self.starts, self.columns, self.values)
    }
}

//! Which part of a picture the window shows.

const MAX_ZOOM: f64 = 64.0;

/// Maps a window's pixels to a frame's. At zoom 1 the frame just fits.
pub struct View {
    pub window: [usize; 2],
    pub frame: [u32; 2],
    pub zoom: f64,
    /// The point in the middle of the window, as a share of the frame's sides.
    center: [f64; 2],
}

impl View {
    pub fn new() -> Self {
        Self { window: [0; 2], frame: [0; 2], zoom: 1.0, center: [0.5; 2] }
    }

    /// Window pixels to a frame pixel.
    fn scale(&self) -> f64 {
        let fit = |axis: usize| self.window[axis] as f64 / f64::from(self.frame[axis].max(1));
        fit(0).min(fit(1)) * self.zoom
    }

    /// Where the window's pixel `at` on `axis` lies in the frame, or beside it.
    fn to_frame(&self, axis: usize, at: f64) -> f64 {
        let from_middle = at + 0.5 - self.window[axis] as f64 / 2.0;
        self.center[axis] * f64::from(self.frame[axis]) + from_middle / self.scale()
    }

    /// Which pixel of a frame of `scale` times the size that is.
    fn index(&self, axis: usize, at: f64, scale: u32) -> Option<usize> {
        let at = self.to_frame(axis, at) * f64::from(scale);
        (0.0..(self.frame[axis] * scale).into()).contains(&at).then_some(at as usize)
    }

    /// The frame's pixel under `pointer`.
    pub fn pixel_at(&self, [x, y]: [f64; 2]) -> Option<[i64; 2]> {
        Some([self.index(0, x, 1)? as i64, self.index(1, y, 1)? as i64])
    }

    /// Zooms by `factor`. What is under `pointer` stays there, as far as the frame's edges allow.
    pub fn zoom_by(&mut self, factor: f64, pointer: Option<[f64; 2]>) {
        let pointer = pointer.unwrap_or(self.window.map(|side| side as f64 / 2.0));
        let before = [0, 1].map(|axis| self.to_frame(axis, pointer[axis]));
        self.zoom = (self.zoom * factor).clamp(1.0, MAX_ZOOM);
        for axis in [0, 1] {
            let side = f64::from(self.frame[axis].max(1));
            let margin = (self.window[axis] as f64 / self.scale() / side / 2.0).min(0.5);
            let moved = (before[axis] - self.to_frame(axis, pointer[axis])) / side;
            self.center[axis] = (self.center[axis] + moved).max(margin).min(1.0 - margin);
        }
    }

    /// The window's pixels for a frame of `pixels`, at `scale` times the size.
    pub fn draw(&self, pixels: &[u32], scale: u32) -> Vec<u32> {
        let [columns, rows] = [0, 1].map(|axis| {
            (0..self.window[axis]).map(|at| self.index(axis, at as f64, scale)).collect::<Vec<_>>()
        });
        let mut shown = Vec::with_capacity(columns.len() * rows.len());
        for row in rows {
            let line = row.map(|row| &pixels[row * (self.frame[0] * scale) as usize..]);
            shown.extend(columns.iter().map(|&x| line.zip(x).map_or(0, |(line, x)| line[x])));
        }
        shown
    }

    /// Draws a line between two points of the frame into the window's pixels.
    pub fn line(&self, shown: &mut [u32], ends: [[f32; 2]; 2], color: u32) {
        let [from, to] = ends.map(|end| {
            [0, 1].map(|axis| (f64::from(end[axis]) - self.to_frame(axis, -0.5)) * self.scale())
        });
        let long = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
        let (first, last) = (from[long].min(to[long]), from[long].max(to[long]));
        for along in first as usize..self.window[long].min((last + 1.0) as usize) {
            let gone = (along as f64 + 0.5).max(first).min(last) - from[long];
            let share = if first < last { gone / (to[long] - from[long]) } else { 0.0 };
            let across = from[1 - long] + share * (to[1 - long] - from[1 - long]);
            if (0.0..self.window[1 - long] as f64).contains(&across) {
                let [x, y] =
                    if long == 0 { [along, across as usize] } else { [across as usize, along] };
                shown[y * self.window[0] + x] = color;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_window_has_bars_beside_the_frame() {
        let view = View { window: [8, 2], frame: [2, 1], ..View::new() };
        assert_eq!(view.draw(&[1, 2], 1), [0, 0, 1, 1, 2, 2, 0, 0].repeat(2));
        let doubled = view.draw(&[1, 2, 3, 4, 5, 6, 7, 8], 2);
        assert_eq!(doubled, [0, 0, 1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 7, 8, 0, 0]);
        assert_eq!([1.0, 4.0].map(|x| view.pixel_at([x, 1.0])), [None, Some([1, 0])]);
    }

    #[test]
    fn zooming_keeps_the_pixel_under_the_pointer() {
        let mut view = View { window: [640, 480], frame: [640, 480], ..View::new() };
        for factor in [2.0, 2.0, 8.0, 0.5] {
            view.zoom_by(factor, Some([100.0, 470.0]));
            assert_eq!(view.pixel_at([100.0, 470.0]), Some([100, 470]));
        }
        view.zoom_by(0.0, Some([600.0, 0.0]));
        assert_eq!(view.pixel_at([639.0, 0.0]), Some([639, 0]));
    }

    #[test]
    fn a_line_is_drawn_as_far_as_the_window_reaches() {
        let (view, mut shown) = (View { window: [4, 3], frame: [4, 3], ..View::new() }, [0; 12]);
        view.line(&mut shown, [[-2000.0, -2000.0], [2000.0, 2000.0]], 1);
        view.line(&mut shown, [[3.5, 0.5], [3.5, 0.5]], 2);
        assert_eq!(shown, [1, 0, 0, 2, 0, 1, 0, 0, 0, 0, 1, 0]);
    }
}

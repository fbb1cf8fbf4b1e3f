//! The window and its events. They are queued, so none is lost while a frame is being drawn.

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;
use std::rc::Rc;

use anyhow::{Result, anyhow};
use softbuffer::{Context, SoftBufferError, Surface};
use sst1::Options;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::layer::Layer;
use super::player::{Action, Player};
use super::stepper::Grain;
use super::{KEYS, NoDisplay, Settings};
use crate::console::tell;
use crate::input::Source;

const PIXELS_A_NOTCH: f64 = 50.0;

type Screen = Surface<Rc<Window>, Rc<Window>>;

struct App<'a> {
    player: Player<'a>,
    screen: Option<Screen>,
    title: String,
    pointer: Option<[f64; 2]>,
    /// Notches that the wheel has turned and that have not zoomed yet. A touchpad gives fractions.
    wheel: f64,
    outcome: Result<()>,
}

pub(super) fn play(source: &Source, options: &Options, settings: &Settings) -> Result<()> {
    let player = Player::new(source, options, settings)?;
    // Without it, winit panics.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some() && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()
    {
        return Err(NoDisplay("libxkbcommon-x11 is not installed".into()).into());
    }
    // The text starts with a place in winit's source.
    let cause = |error: String| NoDisplay(error.splitn(2, ": ").last().unwrap_or_default().into());
    let events = EventLoop::new().map_err(|error| cause(error.to_string()))?;
    if io::stderr().is_terminal() {
        tell(KEYS);
    }
    let mut app = App {
        player,
        screen: None,
        title: String::new(),
        pointer: None,
        wheel: 0.0,
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.outcome
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.attempt(events, |app| app.open(events));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CursorMoved { position, .. } => self.pointer = Some(position.into()),
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::MouseWheel { delta, .. } => {
                self.wheel += match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_A_NOTCH,
                };
                let zoom = Action::Zoom(self.wheel.trunc().exp2());
                self.wheel = self.wheel.fract();
                self.attempt(events, |app| app.player.act(zoom, app.pointer));
            }
            WindowEvent::Resized(size) => {
                self.attempt(events, |app| app.player.resize(size.into()))
            }
            WindowEvent::RedrawRequested => self.attempt(events, Self::paint),
            _ if quits(&event) => events.exit(),
            _ => {
                if let Some(action) = action(&event) {
                    self.attempt(events, |app| app.player.act(action, app.pointer));
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.attempt(events, |app| {
            let due = app.player.keep_time()?;
            events.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            if app.player.looks_different() {
                app.paint()?;
            }
            let title = app.player.title(app.pointer);
            if let Some(screen) = app.screen.as_ref().filter(|_| title != app.title) {
                screen.window().set_title(&title);
                app.title = title;
            }
            Ok(())
        });
    }
}

impl App<'_> {
    /// An error ends the play.
    fn attempt(&mut self, events: &ActiveEventLoop, work: impl FnOnce(&mut Self) -> Result<()>) {
        if !events.exiting()
            && let Err(error) = work(self)
        {
            self.outcome = Err(error);
            events.exit();
        }
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let [width, height] = self.player.window_size(monitor.map(|it| it.size().into()));
        let size = PhysicalSize::new(width.max(640), height.max(480));
        let attributes = Window::default_attributes().with_title("sst1").with_inner_size(size);
        let window = Rc::new(events.create_window(attributes)?);
        let context = Context::new(Rc::clone(&window)).map_err(cannot_paint)?;
        self.screen = Some(Surface::new(&context, window).map_err(cannot_paint)?);
        self.player.resize(size.into())
    }

    fn paint(&mut self) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let PhysicalSize { width, height } = screen.window().inner_size();
        let Some((across, down)) = NonZeroU32::new(width).zip(NonZeroU32::new(height)) else {
            return Ok(());
        };
        screen.resize(across, down).map_err(cannot_paint)?;
        let mut buffer = screen.buffer_mut().map_err(cannot_paint)?;
        buffer.copy_from_slice(&self.player.draw([width as usize, height as usize]));
        buffer.present().map_err(cannot_paint)
    }
}

fn cannot_paint(cause: SoftBufferError) -> anyhow::Error {
    anyhow!("cannot paint the window: {cause}")
}

/// The key that `event` presses.
fn pressed(event: &WindowEvent) -> Option<Key<&str>> {
    let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return None };
    event.state.is_pressed().then(|| event.logical_key.as_ref())
}

fn quits(event: &WindowEvent) -> bool {
    matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed)
        || matches!(pressed(event), Some(Key::Named(NamedKey::Escape) | Key::Character("q" | "Q")))
}

fn action(event: &WindowEvent) -> Option<Action> {
    match *event {
        WindowEvent::MouseInput {
            state: ElementState::Pressed, button: MouseButton::Left, ..
        } => Some(Action::History),
        _ => key_action(pressed(event)?),
    }
}

fn key_action(key: Key<&str>) -> Option<Action> {
    Some(match key {
        Key::Named(NamedKey::Space) => Action::Pause,
        Key::Named(NamedKey::ArrowRight) => Action::Move(1),
        Key::Named(NamedKey::ArrowLeft) => Action::Move(-1),
        Key::Named(NamedKey::PageDown) => Action::Move(10),
        Key::Named(NamedKey::PageUp) => Action::Move(-10),
        Key::Named(NamedKey::Home) => Action::Move(i64::MIN),
        Key::Named(NamedKey::ArrowDown) => Action::Step { grain: Grain::Draw, forwards: true },
        Key::Named(NamedKey::ArrowUp) => Action::Step { grain: Grain::Draw, forwards: false },
        Key::Character(".") => Action::Step { grain: Grain::Triangle, forwards: true },
        Key::Character(",") => Action::Step { grain: Grain::Triangle, forwards: false },
        Key::Character("o" | "O") => Action::Toggle(Layer::Overdraw),
        Key::Character("+" | "=") => Action::Zoom(2.0),
        Key::Character("-") => Action::Zoom(0.5),
        Key::Character("0") => Action::Zoom(0.0),
        Key::Character("d" | "D") => Action::Toggle(Layer::Depth),
        Key::Character("g" | "G") => Action::Toggle(Layer::Stored),
        Key::Character("s" | "S") => Action::Screenshot,
        Key::Character("h" | "H") => Action::History,
        _ => return None,
    })
}

//! The mouse.

use temblor_module::Rect;

use super::{Intent, Task};
use crate::kit::Widget;
use crate::layout::{control, slider_track};
use crate::paint::Cue;
use crate::stack::View;
use crate::{Device, Look, Mod, Ui};

/// How far from its end a click on a choice is on one of its arrows.
const ARROW: f32 = 26.0;
/// How far a click may miss a slider's track or the scroll bar.
const SLACK: f32 = 7.0;

impl<M: Mod> Ui<M> {
    pub(crate) fn move_cursor(&mut self, counts: [i32; 2]) {
        let Some(view) = self.view().filter(|_| counts != [0, 0]) else { return };
        let canvas = self.canvas();
        let size = [canvas.width, canvas.height];
        let from = self.input.cursor.unwrap_or(size.map(|side| side / 2.0));
        let moved = |axis: usize| (from[axis] + counts[axis] as f32 / canvas.scale).clamp(0.0, size[axis] - 1.0);
        self.input.cursor = Some([0, 1].map(moved));
        (self.input.device, self.input.is_pointing) = (Device::Keyboard, true);
        self.follow_cursor(&view);
    }

    pub(super) fn click(&mut self, view: &View) {
        let Some([x, y]) = self.input.cursor else { return };
        if let Some(intent) = self.hint_under_cursor(view) {
            return self.obey(view, intent);
        } else if matches!(self.input.task, Task::Typing(..)) {
            return self.finish_typing();
        }
        if let Some(tab) = view.layout.tabs.iter().position(|tab| tab.contains(x, y)) {
            self.switch_tab(view.page.tabs[tab]);
        } else if let Some((index, place)) = self.item_under_cursor(view) {
            self.focus(index);
            let (item, control) = (&view.page.items[index], control(place));
            match item.widget {
                Widget::Slider(..) if widened(slider_track(place)).contains(x, y) => self.drag(Task::DraggingSlider),
                Widget::Choice { .. } if (x - control.x).abs() < ARROW => self.act(Cue::Moved, item.stepped(-1)),
                Widget::Choice { .. } if x > control.x + control.width - ARROW => self.act(Cue::Moved, item.stepped(1)),
                _ => self.accept(item),
            }
        } else if view.layout.scroll_bar(view.scroll).is_some_and(|[track, _]| widened(track).contains(x, y)) {
            self.drag(Task::DraggingScrollBar);
        } else if view.page.look == Look::Dialog && !view.layout.frame.contains(x, y) {
            self.obey(view, Intent::Back);
        }
    }

    pub(super) fn hint_under_cursor(&self, view: &View) -> Option<Intent> {
        let [x, y] = self.input.cursor?;
        self.hints(view).iter().find(|hint| hint.place.contains(x, y)).map(|hint| hint.intent)
    }

    fn drag(&mut self, task: Task) {
        self.input.task = task;
        self.view().inspect(|view| self.follow_cursor(view));
    }

    fn follow_cursor(&mut self, view: &View) {
        let Some([x, y]) = self.input.cursor else { return };
        match (&self.input.task, view.focused().map(|item| &item.widget)) {
            (Task::Browsing, _) => self.item_under_cursor(view).into_iter().for_each(|(index, _)| self.focus(index)),
            (Task::DraggingSlider, Some(Widget::Slider(setting, scale))) => {
                let track = slider_track(view.layout.list);
                self.perform(&setting.set_to(scale.at_share((x - track.x) / track.width).to_string()));
            }
            (Task::DraggingScrollBar, _) => {
                let Some([track, thumb]) = view.layout.scroll_bar(view.scroll) else { return };
                let share = (y - track.y - thumb.height / 2.0) / (track.height - thumb.height);
                self.scroll(view, (share * view.layout.last_scroll() as f32).round() as usize);
            }
            _ => {}
        }
    }

    fn item_under_cursor(&self, view: &View) -> Option<(usize, Rect)> {
        let [x, y] = self.input.cursor?;
        let mut places = view.layout.places(view.scroll).into_iter();
        places.find(|&(index, place)| place.contains(x, y) && view.page.items[index].takes_focus())
    }
}

fn widened(place: Rect) -> Rect {
    Rect { x: place.x - SLACK, width: place.width + 2.0 * SLACK, ..place }
}

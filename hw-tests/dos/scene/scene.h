/* A walk between brick pillars, into fog. */
#ifndef SCENE_H
#define SCENE_H

/* After each opening of the window. */
void set_up_scene(void);
void draw_scene(unsigned frame);

#endif

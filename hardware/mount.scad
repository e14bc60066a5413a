// An arm that holds a camera or a phone over a dice tray. Nobody has printed it yet.
//
// A post stands behind the tray, and a boom reaches over it. Both are plain square bars, on which
// every other part slides and is held by an M4 screw that cuts its own thread. Lengths are in mm.
// Each part is drawn as it prints, with no supports:
//
//     openscad -D 'part="base"' -o base.stl hardware/mount.scad

part = "assembly"; // [assembly, base, bar, coupler, corner, module_head, hq_head, phone_head, pi_plate]

/* [The assembly] */
head = "module_head"; // [module_head, hq_head, phone_head]
// Outside: width, depth from the post, and height.
tray = [200, 150, 25];
// From the table to the underside of the boom.
boom_height = 240;

/* [The parts] */
// Square wood or aluminium of this size will do in place of printed bars.
bar = 20;
bar_length = 170;
// Play between a bar and its sleeve, on each side. Print the coupler first to try it.
fit = 0.2;
wall = 4;
base_size = [150, 196];

/* [Hidden] */
$fn = 32;

// From Raspberry Pi's mechanical drawings. Camera Modules 2, 3 and 3 Wide share their holes, and
// their lens is level with the pair that is nearer the ribbon.
MODULE_HOLES = [21, 12.5];
HQ_HOLES = [30, 30];
PI_HOLES = [58, 49];
RIBBON_WIDTH = 16;

// Holes in which these screws cut their thread.
M2 = 1.7;
M2_5 = 2.1;
M4 = 3.5;

SLEEVE = 36;
// Room for the ribbon's connector on the back of a board.
STANDOFF = 6;
// The part of the base behind the post, for a clamp or a weight.
HEEL = 30;
// From the end of a head's sleeve to its lens.
LENS_REACH = 34;
// Cuts overshoot by this much, so that no two faces coincide.
OVER = 0.1;

bore = bar + 2 * fit;
outer = bore + 2 * wall;

// Upright on the origin, with its screws toward -x.
module sleeve(length, screws = [0.5]) {
    difference() {
        translate([-outer / 2, -outer / 2, 0]) cube([outer, outer, length]);
        translate([-bore / 2, -bore / 2, -OVER]) cube([bore, bore, length + 2 * OVER]);
        for (share = screws)
            translate([0, 0, share * length]) rotate([0, -90, 0]) cylinder(d = M4, h = outer);
    }
}

// Lying on the bed, from the origin toward -y.
module lying_sleeve() {
    translate([0, 0, outer / 2]) rotate([90, 0, 0]) sleeve(SLEEVE);
}

module rounded(size) {
    offset(4) offset(-4) square(size);
}

// The tray stands on the part in front of the post, and so weighs the arm down.
module base() {
    linear_extrude(wall) translate([-base_size.x / 2, -HEEL - outer / 2]) rounded(base_size);
    translate([0, 0, wall - OVER]) sleeve(1.5 * SLEEVE);
    // A buttress, behind the post.
    hull() {
        translate([-wall, -outer / 2, OVER]) cube([2 * wall, 1, 1.5 * SLEEVE]);
        translate([-wall, -outer / 2 - HEEL + wall, OVER]) cube([2 * wall, 1, wall - OVER]);
    }
}

module bar() {
    translate([-bar / 2, 0, 0]) cube([bar, bar_length, bar]);
}

// Joins two bars end to end.
module coupler() {
    sleeve(2 * SLEEVE, [0.25, 0.75]);
}

// Slides up the post, and lets the boom slide through. They pass side by side.
module corner() {
    sleeve(1.5 * SLEEVE);
    translate([outer - wall, SLEEVE / 2, 0]) mirror([1, 0, 0]) lying_sleeve();
}

// A sleeve with a flat plate before it, whose outline is the children.
module plate() {
    lying_sleeve();
    linear_extrude(wall) {
        translate([-outer / 2, -SLEEVE]) square([outer, SLEEVE + wall]);
        children();
    }
}

// A plate that carries a board by four holes around `center`, with a slot for its ribbon.
module board_plate(holes, center, screw) {
    corners = [for (x = [-1, 1], y = [-1, 1]) [x * holes.x / 2, center + y * holes.y / 2]];
    width = max(holes.x + 12, outer);
    difference() {
        union() {
            plate() translate([-width / 2, 0]) rounded([width, center + holes.y / 2 + 6]);
            for (at = corners) translate(at) cylinder(d = screw + 2.6, h = wall + STANDOFF);
        }
        for (at = corners)
            translate([at.x, at.y, -OVER]) cylinder(d = screw, h = wall + STANDOFF + 2 * OVER);
        translate([-RIBBON_WIDTH / 2 - 1, 6, -OVER]) cube([RIBBON_WIDTH + 2, 4, wall + 2 * OVER]);
    }
}

module module_head() {
    board_plate(MODULE_HOLES, LENS_REACH + MODULE_HOLES.y / 2, M2);
}

module hq_head() {
    board_plate(HQ_HOLES, LENS_REACH, M2_5);
}

// Caps the post, so that the ribbon is short.
module pi_plate() {
    board_plate(PI_HOLES, PI_HOLES.y / 2 + 10, M2_5);
}

// A shelf beside the lens's place. A phone lies on it screen up, with its cameras over the edge,
// held by rubber bands in the notches.
module phone_head() {
    shelf = [95, 110];
    corner = [30, -20];
    plate() difference() {
        union() {
            translate(corner) rounded(shelf);
            translate([0, corner.y]) square([corner.x + 10, -corner.y]);
        }
        for (x = [40, 75], y = [0, shelf.y]) translate(corner + [x, y]) circle(d = 6);
    }
}

module named(name) {
    if (name == "base") base();
    else if (name == "bar") bar();
    else if (name == "coupler") coupler();
    else if (name == "corner") corner();
    else if (name == "module_head") module_head();
    else if (name == "hq_head") hq_head();
    else if (name == "phone_head") phone_head();
    else if (name == "pi_plate") pi_plate();
    else assert(false, str("There is no part called ", name));
}

module assembly() {
    boom_x = outer - wall;
    // The head stops at the corner, so a small tray stands a little away from the post.
    head_y = max(outer / 2 + tray.y / 2 - LENS_REACH, 1.5 * SLEEVE);
    posts = ceil((boom_height + 2.5 * SLEEVE) / bar_length);
    color("SteelBlue") {
        base();
        for (joint = [1 : 1 : posts - 1])
            translate([0, 0, wall + joint * bar_length - SLEEVE]) coupler();
        translate([0, 0, boom_height - wall]) corner();
        translate([boom_x, head_y, boom_height - wall + outer]) rotate([0, 180, 0]) named(head);
        if (head != "phone_head")
            translate([0, outer / 2, wall + posts * bar_length]) rotate([90, 0, 0]) pi_plate();
    }
    color("Wheat") {
        for (post = [0 : posts - 1])
            translate([0, bar / 2, wall + post * bar_length]) rotate([90, 0, 0]) bar();
        translate([boom_x, head_y - bar_length, boom_height + fit]) bar();
    }
    // The tray, and the camera or the phone.
    color("DarkGreen") translate([boom_x - tray.x / 2, head_y + LENS_REACH - tray.y / 2, wall])
        difference() {
            cube(tray);
            translate([6, 6, 4]) cube(tray - [12, 12, 0]);
        }
    color("DimGray") translate([boom_x, head_y + LENS_REACH, boom_height - wall + outer])
        if (head == "phone_head") translate([-135, -15, 0]) cube([150, 74, 8]);
        else translate([-12.5, -9.5, -wall - STANDOFF - 8]) cube([25, 24, 8]);
}

if (part == "assembly") assembly();
else named(part);

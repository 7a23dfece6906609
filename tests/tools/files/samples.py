"""One small model, written in each format. No two rows are alike, so a table read in the wrong order shows."""

from causal_tools.files.formats import read_problem

BIF = """\
network garden { property "made by hand"; }
variable season { type discrete [ 2 ] { dry, wet }; }
variable hose { type discrete [ 3 ] { off, low, high }; }
variable lawn {
  type discrete [ 2 ] { green, brown };
  property label = "The lawn";
}
probability ( season ) { table 0.6, 0.4; }
probability ( hose ) { table 0.5, 0.3, 0.2; }
probability ( lawn | season, hose ) {
  (dry, off) 0.1, 0.9;
  (dry, low) 0.2, 0.8;
  (dry, high) 0.3, 0.7;
  (wet, off) 0.6, 0.4;
  (wet, low) 0.75, 0.25;
  (wet, high) 0.95, 0.05;
}
"""

NET = """\
net { node_size = (80 40); }
node season { states = ("dry" "wet"); }
discrete node hose { states = ("off" "low" "high"); }
node lawn { label = "The lawn"; states = ("green" "brown"); }
decision party { states = ("hold" "skip"); }
utility fun { }
potential (season) { data = (0.6 0.4); }
potential (hose |) { data = (0.5 0.3 0.2); }
potential (lawn | season hose) {
  data = (((0.1 0.9) (0.2 0.8) (0.3 0.7))  % season = dry
          ((0.6 0.4) (0.75 0.25) (0.95 0.05)));
}
potential (fun | party lawn) { data = ((100 -60) (0 5)); }
potential (party | season) { }
"""

XML = """\
<?xml version="1.0"?>
<BIF VERSION="0.3"><NETWORK>
<VARIABLE TYPE="nature"><NAME>season</NAME><OUTCOME>dry</OUTCOME><OUTCOME>wet</OUTCOME></VARIABLE>
<VARIABLE><NAME>hose</NAME><OUTCOME>off</OUTCOME><OUTCOME>low</OUTCOME><OUTCOME>high</OUTCOME></VARIABLE>
<VARIABLE TYPE="nature"><NAME>lawn</NAME><OUTCOME>green</OUTCOME><OUTCOME>brown</OUTCOME>
  <PROPERTY>position = (1, 2)</PROPERTY><PROPERTY>description = The lawn</PROPERTY></VARIABLE>
<VARIABLE TYPE="decision"><NAME>party</NAME><OUTCOME>hold</OUTCOME><OUTCOME>skip</OUTCOME></VARIABLE>
<VARIABLE TYPE="utility"><NAME>fun</NAME><OUTCOME>0</OUTCOME></VARIABLE>
<DEFINITION><FOR>season</FOR><TABLE>0.6 0.4</TABLE></DEFINITION>
<DEFINITION><FOR>hose</FOR><TABLE>0.5 0.3 0.2</TABLE></DEFINITION>
<DEFINITION><FOR>lawn</FOR><GIVEN>season</GIVEN><GIVEN>hose</GIVEN>
  <TABLE>0.1 0.9 0.2 0.8 0.3 0.7 <!-- wet --> 0.6 0.4 0.75 0.25 0.95 0.05</TABLE></DEFINITION>
<DEFINITION><FOR>party</FOR><GIVEN>season</GIVEN></DEFINITION>
<DEFINITION><FOR>fun</FOR><GIVEN>party</GIVEN><GIVEN>lawn</GIVEN><TABLE>100 -60 0 5</TABLE></DEFINITION>
</NETWORK></BIF>
"""

XDSL = """\
<?xml version="1.0" encoding="UTF-8"?>
<smile version="1.0" id="garden"><nodes>
<cpt id="season"><state id="dry"/><state id="wet"/><probabilities>0.6 0.4</probabilities></cpt>
<cpt id="hose"><state id="off"/><state id="low"/><state id="high"/><probabilities>0.5 0.3 0.2</probabilities></cpt>
<cpt id="lawn"><state id="green"/><state id="brown"/><parents>season hose</parents>
  <probabilities>0.1 0.9 0.2 0.8 0.3 0.7 0.6 0.4 0.75 0.25 0.95 0.05</probabilities></cpt>
<decision id="party"><state id="hold"/><state id="skip"/><parents>season</parents></decision>
<utility id="fun"><parents>party lawn</parents><utilities>100 -60 0 5</utilities></utility>
</nodes><extensions><genie app="GeNIe 4.1">
<submodel id="yard"><node id="lawn"><name>The  lawn</name></node></submodel>
</genie></extensions></smile>
"""

YAML = """\
model:
  variables:
    season: {kind: chance, table: {dry: 0.6, wet: 0.4}}
    hose: {kind: chance, table: {off: 0.5, low: 0.3, high: 0.2}}
    lawn:
      kind: chance
      label: The lawn
      states: [green, brown]
      parents: [season, hose]
      table:
        - {when: {season: dry, hose: off}, chances: {green: 0.1, brown: 0.9}}
        - {when: {season: dry, hose: low}, chances: {green: 0.2, brown: 0.8}}
        - {when: {season: dry, hose: high}, chances: {green: 0.3, brown: 0.7}}
        - {when: {season: wet, hose: off}, chances: {green: 0.6, brown: 0.4}}
        - {when: {season: wet, hose: low}, chances: {green: 0.75, brown: 0.25}}
        - {when: {season: wet, hose: high}, chances: {green: 0.95, brown: 0.05}}
    party: {kind: decision, options: [hold, skip], sees: season}
    fun:
      kind: utility
      value:
        - {when: {party: hold, lawn: green}, value: 100}
        - {when: {party: hold, lawn: brown}, value: -60}
        - {when: {party: skip, lawn: green}, value: 0}
        - {when: {party: skip, lawn: brown}, value: 5}
"""

SAMPLES = {"bif": BIF, "net": NET, "xml": XML, "xdsl": XDSL, "yaml": YAML}


def saved(folder, extension, old="", new=""):
    """Write the sample with one change."""
    assert old in SAMPLES[extension]
    file = folder / f"garden.{extension}"
    file.write_bytes(SAMPLES[extension].replace(old, new).encode())
    return file


def variables(folder, extension, old="", new=""):
    return read_problem(saved(folder, extension, old, new)).model.variables

"""How the words that `fromkern` prints for an analysis are known again, so that they are not read as the
composer's directions and printed twice."""

ANALYSIS_WORDS = ("cadence", "texture", "rhyme")  # in MEI, the `type` of a <dir>
OWN_LABEL = "humcad-label-"  # in MusicXML, how a <direction>'s `id` starts
EARLIER_LABEL = "label of an earlier analysis"

"""English word lists for index terms."""

_STOP_WORDS = """
a about above after again against all also am an and any anything are as at be because been before
being below between both but by can could did do does doing done down during each ever few for from
further get got had has have having he her here hers herself him himself his how i if in into is it
its itself just kind kinds many me might more most much must my myself no nor not of off on once
only or other our ours ourselves out over own same shall she should so some something such than
that the their theirs them themselves then there these they this those through to too type types
under until up us very was we were what when where which while who whom whose why will with would
you your yours yourself
"""
# The forms that a stemmer cannot reach. The base comes first.
_IRREGULAR = """
become became; begin began begun; break broke broken; bring brought; build built; burn burnt;
buy bought; catch caught; child children; choose chose chosen; come came; deal dealt; dig dug;
draw drew drawn; dream dreamt; drink drank drunk; drive drove driven; eat ate eaten;
fall fell fallen; feed fed; feel felt; fight fought; find found; fly flew flown; foot feet;
forget forgot forgotten; freeze froze frozen; get got gotten; give gave given; go went gone goes;
grow grew grown; hang hung; hear heard; hide hid hidden; hold held; keep kept; know knew known;
lead led; learn learnt; leave left; lend lent; lose lost; make made; man men; mean meant; meet met;
mouse mice; overcome overcame; pay paid; ride rode ridden; run ran; say said; see saw seen;
seek sought; sell sold; send sent; shoot shot; show shown; sing sang sung; sit sat; sleep slept;
speak spoke spoken; spend spent; stand stood; steal stole stolen; stick stuck; swim swam swum;
take took taken; teach taught; tear tore torn; tell told; think thought; throw threw thrown;
tooth teeth; understand understood; wake woke woken; wear wore worn; win won; woman women;
write wrote written
"""

STOP_WORDS = frozenset(_STOP_WORDS.split())
BASE_FORMS = {
    form: forms[0] for forms in map(str.split, _IRREGULAR.split(";")) for form in forms[1:]
}

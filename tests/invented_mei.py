"""Small MEI documents for tests."""

DEFINITION = "<staffDef n='1' clef.shape='G' clef.line='2' label='Cantus'/>"


def note(name, dur=4, said="", inner=""):
    return f"<note pname='{name[0]}' oct='{name[1]}' dur='{dur}' {said}>{inner}</note>"


def measure(*staves, said="", controls=""):
    own = "".join(f"<staff n='{n}'><layer n='1'>{layer}</layer></staff>" for n, layer in enumerate(staves, 1))
    return f"<measure {said}>{own}{controls}</measure>"


def movement(music, staves=DEFINITION, key="0"):
    definition = (
        f"<scoreDef meter.count='2' meter.unit='4' key.sig='{key}'><staffGrp>{staves}</staffGrp></scoreDef>"
    )
    return f"<mdiv><score>{definition}<section>{music}</section></score></mdiv>"


def document(*movements, head=""):
    body = f"<meiHead>{head}</meiHead><music><body>{''.join(movements)}</body></music>"
    return f"<mei xmlns='http://www.music-encoding.org/ns/mei'>{body}</mei>".encode()

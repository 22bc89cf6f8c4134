import { followActions } from './actions.ts';
import { followFields, turnBesideFields } from './fields.ts';
import { followFilters } from './filters.ts';
import { find, settle } from './page.ts';
import { acceptUploads } from './uploads.ts';
import { followViewer } from './viewer.ts';

followFilters();
followActions();
followFields();
followViewer(turnBesideFields);
if (find('#tray')) acceptUploads();
settle();
